import { NotebookText, SearchX, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatExact } from '../../core/rules/format';
import { isInTrash, type NoteList, type NoteType } from '../../core/rules/notes/note';
import { localDate } from '../../core/rules/time';
import { useAddressParam } from '../address';
import { call } from '../bridge';
import { useAnswer } from '../queries';
import { useSetting } from '../settings/fields';
import { FolderField } from '../ui/FolderField';
import { Empty, ScreenHeader, SearchBox, Segmented, Select } from '../ui/layout';
import { Notice } from '../ui/Notice';
import { projectOptions } from '../ui/projects';
import { NoteReader, TYPE_LABELS } from './NoteReader';
import { Queue } from './Queue';
import './notes.css';

const TYPE_OPTIONS = { '': 'All types', note: 'Notes', doc: 'Docs', adr: 'Decisions', record: 'Records' };
const PLACES = { notes: 'Notes', trash: 'Trash' };

function NoNotes({ isFiltered, inTrash }: { isFiltered: boolean; inTrash: boolean }): ReactNode {
  if (isFiltered)
    return (
      <Empty icon={SearchX} title={inTrash ? 'No deleted note matches' : 'No note matches'}>
        Try other words, or another project or type.
      </Empty>
    );
  return inTrash ? (
    <Empty icon={Trash2} title="The trash is empty">
      A note that you delete stays here until you delete it for good.
    </Empty>
  ) : (
    <Empty icon={NotebookText} title="No notes yet">
      When a session compacts or ends, what it would forget is kept here.
    </Empty>
  );
}

/** The reader shows the note that the list marks, so that its buttons act on no other. */
function useSelection(
  list: NoteList | undefined,
  item: string | undefined,
  isNarrowed: boolean,
  isSearch: boolean,
): string | undefined {
  // Held, so that a new capture does not take the place of the note being read. A search shows its best match.
  const [held, setHeld] = useState<string>();
  const listed = (id: string | undefined): string | undefined => list?.notes.find((note) => note.id === id)?.id;
  // A link may name a note that is too old to be among those listed.
  const isPastList = item && !isInTrash(item) && !isNarrowed && list && list.total > list.notes.length;
  const selected = isPastList ? item : (listed(item) ?? listed(isSearch ? undefined : held) ?? list?.notes[0]?.id);
  if (selected !== held) setHeld(selected);
  return selected;
}

export function NotesScreen({ item }: { item?: string }): ReactNode {
  const [query, setQuery] = useAddressParam('search', '');
  const [projectId, setProjectId] = useAddressParam('project', '');
  const [type, setType] = useAddressParam<NoteType | ''>('type', '', TYPE_OPTIONS);
  const [place, setPlace] = useAddressParam<keyof typeof PLACES>('in', 'notes', PLACES);
  const inTrash = place === 'trash';
  const projects = useAnswer('projects', undefined).data ?? [];
  const { data: list, error } = useAnswer('notes.list', {
    query,
    projectId: projectId || undefined,
    type: type || undefined,
    inTrash,
  });
  const isChosenDir = useSetting('notes.dir') !== '';
  const isFiltered = Boolean(query || projectId || type);
  const selected = useSelection(list, item, isFiltered || inTrash, query !== '');
  const projectName = (folder: string | undefined): string | undefined =>
    projects.find(({ id }) => id === folder)?.name ?? folder;

  return (
    <>
      <ScreenHeader title="Notes">
        <SearchBox label="Search notes" value={query} onChange={setQuery} />
        <Select
          label="Project"
          value={projectId}
          options={{ '': 'All projects', ...projectOptions(projects) }}
          onChange={setProjectId}
        />
        <Select label="Type" value={type} options={TYPE_OPTIONS} onChange={setType} />
        <Segmented label="Show" value={place} options={PLACES} onChange={setPlace} />
      </ScreenHeader>
      {error && <Notice tone="warning">{error}</Notice>}
      {!list && !error && <Empty icon={NotebookText} title="Reading your notes…" />}
      {list?.total === 0 && <NoNotes isFiltered={isFiltered} inTrash={inTrash} />}
      {list && list.total > 0 && (
        <div className="card notes">
          <ul aria-label="Notes">
            {list.notes.map((note) => (
              <li key={note.id}>
                <a href={`#/notes/${encodeURIComponent(note.id)}`} aria-current={note.id === selected}>
                  <strong>{note.title}</strong>
                  <span className="small clip">{note.excerpt}</span>
                  <span className="small clip">
                    {[
                      TYPE_LABELS[note.type],
                      projectName(note.project),
                      isInTrash(note.id)
                        ? `deleted ${localDate(note.modifiedAt)}`
                        : (note.date ?? localDate(note.modifiedAt)),
                    ]
                      .filter(Boolean)
                      .join(' · ')}
                  </span>
                </a>
              </li>
            ))}
            {list.total > list.notes.length && (
              <li className="small padded">
                {formatExact(list.total - list.notes.length)} more. Search to narrow them down.
              </li>
            )}
          </ul>
          {selected && <NoteReader key={selected} id={selected} />}
        </div>
      )}
      <Queue />
      {list && (
        <FolderField
          key={list.dir}
          label="Notes folder"
          dir={list.dir}
          isChosen={isChosenDir}
          keptIn="in the trash"
          onPlan={(folder) => call('notes.planMove', { folder })}
          onMove={(folder, fingerprint) => call('notes.move', { folder, fingerprint })}
        />
      )}
    </>
  );
}
