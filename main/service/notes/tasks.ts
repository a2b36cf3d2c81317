import { constants, copyFileSync, cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failed } from '../../../core/rules/failures/failed';
import { parseTyped } from '../../../core/rules/settings/schema';
import { listFolder } from '../../../core/store/files/read';
import { makeFolder, removeFile } from '../../../core/store/files/write';
import { notesDir, SHELVES } from '../../../core/store/notes/library';
import { updateNoteIndex } from '../../../core/store/notes/note-index';
import { knownProjects, placeOf } from '../../../core/store/projects/projects';
import { saveSetting } from '../../../core/store/settings/save';
import type { Tasks } from '../runtime/tasks';

/** Works across disks, and never replaces a file. */
function moveFile(from: string, to: string): void {
  makeFolder(dirname(to));
  copyFileSync(from, to, constants.COPYFILE_EXCL);
  removeFile(from);
}

export const noteTasks = {
  /** Into the trash, or out of it. */
  moveNote(given, from: string, to: string) {
    moveFile(from, to);
    for (const project of knownProjects(given.home)) updateNoteIndex(placeOf(given, project));
  },

  /** Notes that the new folder lacks are copied there. Nothing is overwritten, and the old folder stays as it is. */
  moveNotes(given, folder: string) {
    const parsed = parseTyped('notes.dir', folder);
    if ('failure' in parsed) throw new Failed(parsed.failure);
    const moved = { ...given, settings: { ...given.settings, 'notes.dir': String(parsed.value) } };
    const [from, to] = [notesDir(given), notesDir(moved)];
    makeFolder(to);
    for (const shelf of from === to ? [] : SHELVES.filter((name) => listFolder(join(from, name)).length > 0)) {
      cpSync(join(from, shelf), join(to, shelf), { recursive: true, force: false, preserveTimestamps: true });
    }
    saveSetting(given.home, 'notes.dir', parsed.value);
    for (const project of knownProjects(given.home)) updateNoteIndex(placeOf(moved, project));
  },
} satisfies Tasks;

export type NoteTasks = typeof noteTasks;
