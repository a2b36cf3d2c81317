import type { Handlers } from '../../../core/rules/api/contract';
import { Failed, failureOf, stackOf } from '../../../core/rules/failures/failed';
import { belongsTo, isInTrash, type Note } from '../../../core/rules/notes/note';
import { MINUTE, SECOND } from '../../../core/rules/time';
import { notesDir } from '../../../core/store/notes/library';
import { NoteShelf } from '../../../core/store/notes/search';
import { listTrash } from '../../../core/store/notes/trash';
import type { Projects } from '../projects';
import type { Context } from '../runtime/context';
import type { Runner } from '../runtime/thread';
import type { NoteTasks } from './tasks';

const SHOWN = 200;
const FRESH_FOR = 1.5 * SECOND;

/** The Notes screen's view of the library. It is loaded on demand, and let go when nobody has looked for a minute. */
export class Notes {
  private open?: { shelf: NoteShelf; loading: Promise<unknown>; refreshedAt: number };
  private release?: NodeJS.Timeout;
  private readonly run: Runner<NoteTasks>;

  constructor(
    private readonly context: Context,
    private readonly projects: Projects,
  ) {
    this.run = context.writer.runner();
  }

  readonly handlers: Handlers<'notes.'> = {
    'notes.list': async ({ query, projectId, type, inTrash }) => {
      const shelf = await (inTrash ? this.trash() : this.shelf());
      const project = projectId && this.projects.byId(projectId);
      const isWanted = (note: Note): boolean => (!project || belongsTo(note, project)) && (!type || note.type === type);
      return { dir: notesDir(this.context), ...shelf.search(query, isWanted, SHOWN) };
    },

    'notes.read': async ({ id }) => (await (isInTrash(id) ? this.trash() : this.shelf())).get(id),

    'notes.planMove': ({ folder }) => this.run('planNotesMove', folder),

    'notes.open': async ({ id }) => this.context.host.openFile?.((await this.shelf()).get(id).note.path),

    'notes.delete': async ({ id }) => {
      const shelf = await this.shelf();
      const deleted = await this.run('deleteNote', shelf.get(id).note.id);
      shelf.forget(id);
      return deleted;
    },

    'notes.undelete': async ({ id }) => {
      const restored = await this.run('undeleteNote', id);
      await (await this.shelf()).refresh();
      return restored;
    },

    'notes.erase': ({ id }) => this.run('eraseNote', id),

    'notes.move': async ({ folder, fingerprint }) => {
      await this.run('moveNotes', folder, fingerprint);
      this.open = undefined;
    },
  };

  private async trash(): Promise<NoteShelf> {
    const shelf = new NoteShelf(this.context.home, listTrash);
    await shelf.refresh();
    return shelf;
  }

  /** Only the first load is waited for. After that an answer is immediate, and at most a moment old. */
  private async shelf(): Promise<NoteShelf> {
    const dir = notesDir(this.context);
    if (this.open?.shelf.dir !== dir) {
      const shelf = new NoteShelf(dir);
      this.open = { shelf, loading: shelf.refresh(), refreshedAt: performance.now() };
    }
    const { open } = this;
    // The next question then loads it afresh, and so gets the cause.
    const forget = (): unknown => Object.assign(this, { open: undefined });
    clearTimeout(this.release);
    this.release = setTimeout(forget, MINUTE).unref();
    await open.loading.catch((error) => {
      forget();
      throw new Failed({ code: 'notes-unreadable', cause: failureOf(error) }, stackOf(error));
    });
    if (performance.now() - open.refreshedAt > FRESH_FOR) {
      open.refreshedAt = performance.now();
      setImmediate(() => open.shelf.refresh().catch(forget));
    }
    return open.shelf;
  }
}
