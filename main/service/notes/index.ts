import { basename } from 'node:path';
import type { Handlers } from '../../../core/rules/api/contract';
import { Failed, failureOf, stackOf } from '../../../core/rules/failures/failed';
import { belongsTo, type Note } from '../../../core/rules/notes/note';
import { MINUTE, SECOND } from '../../../core/rules/time';
import { pathIn } from '../../../core/store/files/home';
import { statIfExists } from '../../../core/store/files/read';
import { uniqueSuffix } from '../../../core/store/files/write';
import { notesDir } from '../../../core/store/notes/library';
import { NoteShelf } from '../../../core/store/notes/search';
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
  private readonly deleted = new Map<string, { from: string; to: string }>();
  private readonly run: Runner<NoteTasks>;

  constructor(
    private readonly context: Context,
    private readonly projects: Projects,
  ) {
    this.run = context.writer.runner();
  }

  readonly handlers: Handlers<'notes.'> = {
    'notes.list': async ({ query, projectId, type }) => {
      const shelf = await this.shelf();
      const project = projectId && this.projects.byId(projectId);
      const isWanted = (note: Note): boolean => (!project || belongsTo(note, project)) && (!type || note.type === type);
      return { dir: shelf.dir, ...shelf.search(query, isWanted, SHOWN) };
    },

    'notes.read': async ({ id }) => (await this.shelf()).get(id),

    'notes.open': async ({ id }) => this.context.host.openFile?.((await this.shelf()).get(id).note.path),

    'notes.delete': async ({ id }) => {
      const shelf = await this.shelf();
      const from = shelf.get(id).note.path;
      const to = pathIn(this.context.home, 'trash', `${uniqueSuffix()}-${basename(from)}`);
      await this.run('moveNote', from, to);
      this.deleted.set(id, { from, to });
      shelf.forget(id);
    },

    'notes.undelete': async ({ id }) => {
      const paths = this.deleted.get(id);
      if (!paths) throw new Failed({ code: 'look-in-trash', path: pathIn(this.context.home, 'trash') });
      if (statIfExists(paths.from)) throw new Failed({ code: 'note-name-taken', keptAs: paths.to });
      await this.run('moveNote', paths.to, paths.from);
      this.deleted.delete(id);
      await (await this.shelf()).refresh();
    },

    'notes.move': ({ folder }) => this.run('moveNotes', folder),
  };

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
