import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Makes the sandbox's project a repository, with real git. */
export function repository(box) {
  const git = (cwd, ...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args], {
      cwd,
      env: box.env,
      stdio: 'pipe',
    });
  git(box.project, 'init', '--initial-branch=main');
  git(box.project, 'commit', '--allow-empty', '-m', 'First');
  function addWorktree(name, ...how) {
    git(box.project, 'worktree', 'add', join(box.user, name), ...(how.length > 0 ? how : ['-b', `feat/${name}`]));
    return join(box.user, name);
  }
  return { git, addWorktree };
}
