import { type FSWatcher, realpathSync, statSync, watch } from 'node:fs';

/**
 * Watches a changing set of folders, one handle each. A recursive watcher would hold one for every transcript.
 * Folders that cannot be watched are left to the periodic tick.
 */
export class FolderWatcher {
  private readonly watchers = new Map<string, { identity: string; watcher: FSWatcher }>();

  constructor(private readonly onChange: (folder: string, name: string | null) => void) {}

  /** Returns whether a watch began, before which changes may have been missed. */
  sync(folders: Iterable<string>): boolean {
    const wanted = new Set(folders);
    for (const folder of this.watchers.keys()) if (!wanted.has(folder)) this.release(folder);
    return [...wanted].filter((folder) => this.begin(folder)).length > 0;
  }

  private begin(folder: string): boolean {
    try {
      // A folder that was deleted and made again needs a new watch, and is often given the same inode.
      const { ino, birthtimeNs } = statSync(folder, { bigint: true });
      const identity = `${ino} ${birthtimeNs}`;
      if (this.watchers.get(folder)?.identity === identity) return false;
      this.release(folder);
      // On Windows, watching a short name such as RUNNER~1 aborts the whole process.
      const watcher = watch(realpathSync.native(folder), { persistent: false }, (_, name) =>
        this.onChange(folder, name),
      );
      this.watchers.set(folder, { identity, watcher: watcher.on('error', () => this.release(folder)) });
      return true;
    } catch {
      this.release(folder);
      return false;
    }
  }

  private release(folder: string): void {
    this.watchers.get(folder)?.watcher.close();
    this.watchers.delete(folder);
  }
}
