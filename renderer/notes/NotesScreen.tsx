import { NotebookText, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatExact } from '../../core/rules/format';
import type { NoteType } from '../../core/rules/notes/note';
import { localDate } from '../../core/rules/time';
import { call } from '../bridge';
import { useAnswer } from '../queries';
import { useSetting } from '../settings/fields';
import { FolderField } from '../ui/FolderField';
import { Empty, ScreenHeader, SearchBox, Select } from '../ui/layout';
import { Notice } from '../ui/Notice';
import { projectOptions } from '../ui/projects';
import { NoteReader, TYPE_LABELS } from './NoteReader';
import { Queue } from './Queue';
import './notes.css';

const TYPE_OPTIONS = { '': 'All types', note: 'Notes', doc: 'Docs', adr: 'Decisions', record: 'Records' };

export function NotesScreen({ item }: { item?: string }): ReactNode {
  const [query, setQuery] = useState('');
  const [projectId, setProjectId] = useState('');
  const [type, setType] = useState<NoteType | ''>('');
  const projects = useAnswer('projects', undefined).data ?? [];
  const { data: list, error } = useAnswer('notes.list', {
    query,
    projectId: projectId || undefined,
    type: type || undefined,
  });
  const isChosenDir = useSetting('notes.dir') !== '';
  const selected = item ?? list?.notes[0]?.id;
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
      </ScreenHeader>
      {error && <Notice tone="warning">{error}</Notice>}
      {!list && !error && <Empty icon={NotebookText} title="Reading your notes…" />}
      {list?.total === 0 &&
        (query || projectId || type ? (
          <Empty icon={SearchX} title="No note matches">
            Try other words, or another project or type.
          </Empty>
        ) : (
          <Empty icon={NotebookText} title="No notes yet">
            When a session compacts or ends, what it would forget is kept here.
          </Empty>
        ))}
      {list && list.total > 0 && (
        <div className="card notes">
          <ul aria-label="Notes">
            {list.notes.map((note) => (
              <li key={note.id}>
                <a href={`#/notes/${encodeURIComponent(note.id)}`} aria-current={note.id === selected}>
                  <strong>{note.title}</strong>
                  <span className="small clip">{note.excerpt}</span>
                  <span className="small clip">
                    {[TYPE_LABELS[note.type], projectName(note.project), note.date ?? localDate(note.modifiedAt)]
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
          onMove={(folder) => call('notes.move', { folder })}
        />
      )}
    </>
  );
}
