import { constants, copyFileSync, cpSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Handlers } from '../../../core/rules/api/contract';
import { belongsTo, type Note } from '../../../core/rules/notes/note';
import { parseTyped } from '../../../core/rules/settings/schema';
import { MINUTE, SECOND } from '../../../core/rules/time';
import { causeOf } from '../../../core/rules/values';
import { pathIn } from '../../../core/store/files/home';
import { listFolder, statIfExists } from '../../../core/store/files/read';
import { makeFolder, removeFile, uniqueSuffix } from '../../../core/store/files/write';
import { notesDir, SHELVES } from '../../../core/store/notes/library';
import { updateNoteIndex } from '../../../core/store/notes/note-index';
import { NoteShelf } from '../../../core/store/notes/search';
import { saveSetting } from '../../../core/store/settings/save';
import type { Projects } from '../projects';
import type { Context } from '../runtime/context';

const SHOWN = 200;
const FRESH_FOR = 1.5 * SECOND;

/** The Notes screen's view of the library. It is loaded on demand, and let go when nobody has looked for a minute. */
export class Notes {
  private open?: { shelf: NoteShelf; loading: Promise<unknown>; refreshedAt: number };
  private release?: NodeJS.Timeout;
  private readonly deleted = new Map<string, { from: string; to: string }>();

  constructor(
    private readonly context: Context,
    private readonly projects: Projects,
  ) {}

  readonly handlers: Handlers<'notes.'> = {
    'notes.list': async ({ query, projectId, type }) => {
      const shelf = await this.shelf();
      const project = projectId && this.projects.place(projectId).project;
      const isWanted = (note: Note): boolean => (!project || belongsTo(note, project)) && (!type || note.type === type);
      return { dir: shelf.dir, ...shelf.search(query, isWanted, SHOWN) };
    },

    'notes.read': async ({ id }) => (await this.shelf()).get(id),

    'notes.open': async ({ id }) => this.context.host.openFile?.((await this.shelf()).get(id).note.path),

    'notes.delete': async ({ id }) => {
      const shelf = await this.shelf();
      const from = shelf.get(id).note.path;
      const to = pathIn(this.context.home, 'trash', `${uniqueSuffix()}-${basename(from)}`);
      moveFile(from, to);
      this.deleted.set(id, { from, to });
      shelf.forget(id);
      this.updateIndexes();
    },

    'notes.undelete': async ({ id }) => {
      const paths = this.deleted.get(id);
      if (!paths) throw new Error(`Deleted notes are in ${pathIn(this.context.home, 'trash')}.`);
      if (statIfExists(paths.from))
        throw new Error(`Another note has taken its name. The deleted one is at ${paths.to}.`);
      moveFile(paths.to, paths.from);
      this.deleted.delete(id);
      await this.refresh(await this.shelf());
    },

    /** Notes that the new folder lacks are copied there. Nothing is overwritten, and the old folder stays as it is. */
    'notes.move': ({ folder }) => {
      const parsed = parseTyped('notes.dir', folder);
      if ('error' in parsed) throw new Error(parsed.error);
      const { home, env, settings } = this.context;
      const [from, to] = [
        notesDir(this.context),
        notesDir({ home, env, settings: { ...settings, 'notes.dir': String(parsed.value) } }),
      ];
      makeFolder(to);
      for (const shelf of from === to ? [] : SHELVES.filter((name) => listFolder(join(from, name)).length > 0)) {
        cpSync(join(from, shelf), join(to, shelf), { recursive: true, force: false, preserveTimestamps: true });
      }
      saveSetting(home, 'notes.dir', parsed.value);
    },
  };

  /** Only the first load is waited for. After that an answer is immediate, and at most a moment old. */
  private async shelf(): Promise<NoteShelf> {
    const dir = notesDir(this.context);
    if (this.open?.shelf.dir !== dir) {
      const shelf = new NoteShelf(dir);
      this.open = { shelf, loading: this.refresh(shelf), refreshedAt: performance.now() };
    }
    const { open } = this;
    clearTimeout(this.release);
    this.release = setTimeout(() => Object.assign(this, { open: undefined }), MINUTE).unref();
    await open.loading;
    if (performance.now() - open.refreshedAt > FRESH_FOR) {
      open.refreshedAt = performance.now();
      setImmediate(() => this.refresh(open.shelf));
    }
    return open.shelf;
  }

  private async refresh(shelf: NoteShelf): Promise<void> {
    try {
      if (await shelf.refresh()) this.updateIndexes();
      this.context.problems.set('notes', undefined);
    } catch (error) {
      this.context.problems.set('notes', `The notes cannot be read. ${causeOf(error)}`);
    }
  }

  private updateIndexes(): void {
    for (const { id } of this.projects.list()) updateNoteIndex(this.projects.place(id));
  }
}

/** Works across disks, and never replaces a file. */
function moveFile(from: string, to: string): void {
  makeFolder(dirname(to));
  copyFileSync(from, to, constants.COPYFILE_EXCL);
  removeFile(from);
}
