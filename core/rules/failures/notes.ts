import type { At, Because, Nothing, Words } from './words';

export interface NoteFacts {
  'note-gone': Nothing;
  'note-cut-short': Nothing;
  'bad-front-matter': { detail: string };
  'notes-unreadable': Because;
  'not-in-trash': Nothing;
  'transcript-deleted': At;
  'tool-failed': { command: string; detail: string };
}

export const NOTE_WORDS: Words<NoteFacts> = {
  'note-gone': 'That note is no longer there.',
  'note-cut-short': 'Only its first megabyte is shown and searched.',
  'bad-front-matter': ({ detail }) => `Its front matter is not valid YAML: ${detail}`,
  'notes-unreadable': ({ cause }, explain) => `The notes cannot be read. ${explain(cause)}`,
  'not-in-trash': 'That note is no longer in the trash.',
  'transcript-deleted': ({ path }) => `${path} was deleted before it could be captured.`,
  'tool-failed': ({ command, detail }) => `${command} failed: ${detail}`,
};
