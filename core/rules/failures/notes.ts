import type { At, Because, Nothing, Words } from './words';

export interface NoteFacts {
  'note-gone': Nothing;
  'note-cut-short': Nothing;
  'bad-front-matter': { detail: string };
  'notes-unreadable': Because;
  'look-in-trash': At;
  'note-name-taken': { keptAs: string };
  'transcript-deleted': At;
  'tool-failed': { command: string; detail: string };
}

export const NOTE_WORDS: Words<NoteFacts> = {
  'note-gone': 'That note is no longer there.',
  'note-cut-short': 'Only its first megabyte is shown and searched.',
  'bad-front-matter': ({ detail }) => `Its front matter is not valid YAML: ${detail}`,
  'notes-unreadable': ({ cause }, explain) => `The notes cannot be read. ${explain(cause)}`,
  'look-in-trash': ({ path }) => `Deleted notes are in ${path}.`,
  'note-name-taken': ({ keptAs }) => `Another note has taken its name. The deleted one is at ${keptAs}.`,
  'transcript-deleted': ({ path }) => `${path} was deleted before it could be captured.`,
  'tool-failed': ({ command, detail }) => `${command} failed: ${detail}`,
};
