import { Copy, SquarePen, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { sessionRoute } from '../../core/rules/api/routes';
import { explainFailure } from '../../core/rules/failures/explain';
import type { NoteType } from '../../core/rules/notes/note';
import { call } from '../bridge';
import { useAnswer } from '../queries';
import { navigate, useSnapshot } from '../store';
import { Button } from '../ui/Button';
import { Markdown } from '../ui/Markdown';
import { Notice } from '../ui/Notice';
import { copyText, showToast } from '../ui/toast';

export const TYPE_LABELS: Record<NoteType, string> = { note: 'Note', doc: 'Doc', adr: 'Decision', record: 'Record' };

export function NoteReader({ id }: { id: string }): ReactNode {
  const { data, error } = useAnswer('notes.read', { id });
  const isDesktop = useSnapshot((snapshot) => snapshot.host === 'desktop');
  if (!data) return <p className="note muted">{error}</p>;
  const { note, body } = data;

  const remove = async (): Promise<void> => {
    await call('notes.delete', { id });
    showToast({ message: `Deleted “${note.title}”.`, undo: () => call('notes.undelete', { id }) });
    navigate('notes');
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <article className="note stack" aria-label={note.title} tabIndex={0}>
      <div className="note-head">
        <h2>{note.title}</h2>
        {isDesktop && (
          <Button look="icon" icon={SquarePen} onPress={() => call('notes.open', { id })}>
            Open in an editor
          </Button>
        )}
        <Button look="icon" icon={Copy} onPress={() => copyText(note.path, 'The path is copied.')}>
          Copy its path
        </Button>
        <Button look="icon" icon={Trash2} onPress={remove}>
          Delete
        </Button>
      </div>
      <p className="actions small">
        <span className="badge accent">{TYPE_LABELS[note.type]}</span>
        {[...new Set(note.tags)].map((tag) => (
          <span key={tag} className="badge">
            {tag}
          </span>
        ))}
        {note.session && <a href={`#/${sessionRoute(note.session)}`}>From session {note.session.slice(0, 8)}</a>}
      </p>
      {note.failure && <Notice tone="warning">{explainFailure(note.failure)}</Notice>}
      <Markdown text={body} />
    </article>
  );
}
