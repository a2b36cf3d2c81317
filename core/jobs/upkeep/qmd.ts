import spawn from 'cross-spawn';
import which from 'which';
import { Failed } from '../../rules/failures/failed';
import { hashOf } from '../../rules/hash';
import { MINUTE } from '../../rules/time';
import type { Environment } from '../../rules/values';

/** Named after the folder, so that a newly chosen one is registered too. */
export const collectionName = (dir: string): string => `tidemark-${hashOf(dir).slice(0, 6)}`;

/** If qmd is installed, makes the notes searchable by keyword there. It downloads no model. */
export function refreshQmd(dir: string, env: Environment): void {
  const qmd = env.PATH && which.sync('qmd', { path: env.PATH, nothrow: true });
  if (!qmd) return;
  const run = (...args: string[]): string => {
    const { status, stdout, stderr, error } = spawn.sync(qmd, args, {
      env,
      encoding: 'utf8',
      timeout: 2 * MINUTE,
      windowsHide: true,
    });
    if (status !== 0)
      throw new Failed({
        code: 'tool-failed',
        command: `qmd ${args[0]}`,
        detail: error?.message ?? stderr.trim().slice(0, 200),
      });
    return stdout;
  };
  const name = collectionName(dir);
  if (run('collection', 'list').includes(name)) run('update');
  else run('collection', 'add', dir, '--name', name);
}
