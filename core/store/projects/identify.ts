import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { hashOf } from '../../rules/hash';
import type { Project } from '../../rules/sessions/session';
import { readText, statIfExists } from '../files/read';

function repositoryRoot(folder: string): string | undefined {
  const marker = join(folder, '.git');
  const stats = statIfExists(marker);
  if (!stats) return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder));
  if (stats.isDirectory()) return folder;

  // A worktree points at its repository through `commondir`. A submodule has none and stands alone.
  const gitFolder = resolve(folder, /^gitdir:(.*)/.exec(readText(marker) ?? '')?.[1]?.trim() ?? '');
  const common = readText(join(gitFolder, 'commondir'))?.trim();
  if (!common) return folder;
  const shared = realpathSync.native(resolve(gitFolder, common));
  return basename(shared) === '.git' ? dirname(shared) : shared;
}

function rootOf(cwd: string): string {
  try {
    const folder = realpathSync.native(cwd);
    return repositoryRoot(folder) ?? folder;
  } catch {
    // The folder is gone or closed to us, and its sessions are still worth listing.
    return resolve(cwd);
  }
}

/** Folders of one name are different projects, and a repository's worktrees are one. */
export function projectOf(cwd: string): Project {
  const root = rootOf(cwd);
  const name = basename(root) || root;
  const readable = [...name.replace(/[^\w\u00a1-\uffff]+/g, '-').replace(/^-|-$/g, '')].slice(0, 40).join('');
  return { id: `${readable || 'project'}-${hashOf(root).slice(0, 8)}`, name, root };
}
