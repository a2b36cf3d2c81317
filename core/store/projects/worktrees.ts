// A repository's worktrees and branches, from git's own files. A hook has no time to run git.

import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { listFolder, statIfExists } from '../files/read';
import { linkedGitFolder } from './folders';

/** Git's files are not ours to report on. */
function quietly<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** A bare repository is its own. */
function gitFolderOf(root: string, worktreeName?: string): string {
  const marker = join(root, '.git');
  const stats = statIfExists(marker);
  const common = stats ? (stats.isDirectory() ? marker : linkedGitFolder(marker)) : root;
  return worktreeName ? join(common, 'worktrees', worktreeName) : common;
}

function gitFile(root: string, worktreeName: string | undefined, name: string): string | undefined {
  return quietly(() => {
    const path = join(gitFolderOf(root, worktreeName), name);
    return statIfExists(path)?.isFile() ? readFileSync(path, 'utf8').trim() : undefined;
  });
}

/** None on a detached HEAD, or where refs are kept in a table and HEAD only says `.invalid`. */
export const branchOf = (root: string, worktreeName?: string): string | undefined =>
  /^ref: refs\/heads\/([^.\s]\S{0,200})$/.exec(gitFile(root, worktreeName, 'HEAD') ?? '')?.[1];

/** When git added a worktree. One that was removed and added again has the same name, and a later time. */
export const addedAt = (root: string, worktreeName: string): number | undefined =>
  quietly(() => statIfExists(join(gitFolderOf(root, worktreeName), 'commondir'))?.mtimeMs);

/** The folders of the linked worktrees that are still there, by name. */
export function worktreesOf(root: string): Map<string, string> {
  const names = quietly(() => listFolder(join(gitFolderOf(root), 'worktrees'))) ?? [];
  return new Map(
    names.flatMap((name) => {
      const named = gitFile(root, name, 'gitdir');
      const marker = named && resolve(gitFolderOf(root, name), named);
      return marker && quietly(() => statIfExists(marker)) ? [[name, dirname(marker)] as const] : [];
    }),
  );
}
