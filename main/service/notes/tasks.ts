import { failureOf } from '../../../core/rules/failures/failed';
import { belongsTo } from '../../../core/rules/notes/note';
import { moveFolder, planMove } from '../../../core/store/files/move';
import { relinkRecords } from '../../../core/store/memory/relink';
import { projectFolderOf } from '../../../core/store/notes/library';
import { notesMove } from '../../../core/store/notes/move';
import { updateNoteIndex } from '../../../core/store/notes/note-index';
import { eraseNote, restoreNote, trashNote } from '../../../core/store/notes/trash';
import { knownProjects, placeOf, withSettings } from '../../../core/store/projects/projects';
import type { TaskContext, Tasks } from '../runtime/tasks';

function reindex(given: TaskContext, id: string): void {
  const projects = knownProjects(given.home).filter((project) => belongsTo({ project: projectFolderOf(id) }, project));
  for (const project of projects) updateNoteIndex(placeOf(given, project));
}

export const noteTasks = {
  deleteNote(given, id: string) {
    const deleted = trashNote(given, id, given.now);
    reindex(given, id);
    return { id: deleted };
  },

  undeleteNote(given, id: string) {
    const restored = restoreNote(given, id);
    reindex(given, restored);
    return { id: restored };
  },

  eraseNote: ({ home }, id: string) => eraseNote(home, id),

  planNotesMove: (given, folder: string) => planMove(notesMove(given, folder)),

  moveNotes(given, folder: string, fingerprint: string | undefined) {
    const move = notesMove(given, folder);
    const moved = moveFolder(move, given.now, fingerprint);
    for (const project of knownProjects(given.home)) {
      const place = withSettings(placeOf(given, project), { 'notes.dir': move.to });
      try {
        updateNoteIndex(place);
        relinkRecords(place, move.from, moved);
      } catch (error) {
        given.report({ code: 'memory-not-tended', project: project.name, cause: failureOf(error) });
      }
    }
  },
} satisfies Tasks;

export type NoteTasks = typeof noteTasks;
