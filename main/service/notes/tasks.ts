import { belongsTo } from '../../../core/rules/notes/note';
import { moveFolder, planMove } from '../../../core/store/files/move';
import { projectFolderOf } from '../../../core/store/notes/library';
import { withNotesLock } from '../../../core/store/notes/lock';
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
    const to = withNotesLock(given.home, () => {
      const move = notesMove(given, folder);
      moveFolder(move, given.now, fingerprint);
      return move.to;
    });
    for (const project of knownProjects(given.home))
      updateNoteIndex(withSettings(placeOf(given, project), { 'notes.dir': to }));
  },
} satisfies Tasks;

export type NoteTasks = typeof noteTasks;
