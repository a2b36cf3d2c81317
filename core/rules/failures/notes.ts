import type { At, Because, Nothing, Words } from './words';

export interface NoteFacts {
  'note-gone': Nothing;
  'note-cut-short': Nothing;
  'bad-front-matter': { detail: string };
  'notes-unreadable': Because;
  'not-in-trash': Nothing;
  'transcript-deleted': At;
  'no-sqlite': { detail?: string };
  'index-busy': Nothing;
  'index-failed': At & { detail: string };
  'ref-unknown': { ref: string };
  'tool-failed': { command: string; detail: string };
}

export const NOTE_WORDS: Words<NoteFacts> = {
  'note-gone': 'That note is no longer there.',
  'note-cut-short': 'Only its first megabyte is shown and searched.',
  'bad-front-matter': ({ detail }) => `Its front matter is not valid YAML: ${detail}`,
  'notes-unreadable': ({ cause }, explain) => `The notes cannot be read. ${explain(cause)}`,
  'not-in-trash': 'That note is no longer in the trash.',
  'transcript-deleted': ({ path }) => `${path} was deleted before it could be captured.`,
  'no-sqlite': ({ detail }) =>
    `Search needs SQLite, which ${detail ? `does not load here: ${detail}` : 'is not installed. "tidemark install" puts it in place.'}`,
  'index-busy': 'Another process is holding the search index. Try again in a moment.',
  'index-failed': ({ path, detail }) => `The search index, ${path}, cannot be used: ${detail}`,
  'ref-unknown': ({ ref }) => `Nothing has the ref ${ref}. Its conversation or note may have been deleted or changed.`,
  'tool-failed': ({ command, detail }) => `${command} failed: ${detail}`,
};
