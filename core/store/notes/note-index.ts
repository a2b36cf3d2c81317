import { writeIfChanged } from '../files/copy';
import { noteIndexPath } from '../memory/files';
import type { Place } from '../projects/projects';
import { recentNotes } from './library';

const INDEXED_NOTES = 8;

/** Prepares the note index, so that a starting session reads one small file however many notes there are. */
export function updateNoteIndex(place: Place): void {
  const notes = recentNotes(place, INDEXED_NOTES);
  writeIfChanged(noteIndexPath(place), notes.map(({ title, path }) => `- ${title}: ${path}\n`).join(''));
}
