import * as v from 'valibot';
import type { Note, NoteList } from '../notes/note';
import { NOTE_TYPES } from '../notes/note';
import { command, id, text } from './inputs';

const note = v.object({ id: text(4096) });
const NOTES = ['notes.list', 'notes.read', 'memory.view'] as const;

export const NOTE_QUERIES = {
  'notes.list': v.object({ query: text(200), projectId: v.optional(id), type: v.optional(v.picklist(NOTE_TYPES)) }),
  'notes.read': note,
};

export const NOTE_COMMANDS = {
  'notes.open': command(note),
  'notes.delete': command(note, ...NOTES),
  'notes.undelete': command(note, ...NOTES),
  'notes.move': command(v.object({ folder: text(4096) }), 'snapshot', ...NOTES),
};

export interface NoteOutputs {
  'notes.list': NoteList;
  'notes.read': { note: Note; body: string };
}
