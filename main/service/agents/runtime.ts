import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import which from 'which';
import type { Environment } from '../../../core/rules/values';
import type { Runtime } from '../../../core/store/connections/connection';
import type { Surroundings } from '../../../core/store/files/home';
import { launcherRuntime, writeLaunchers } from './launcher';

// Folders that a version manager or npm puts on PATH for one shell only.
const SHORT_LIVED = /fnm_multishells|node_modules|[\\/]xfs-/;

/** Prints the real path of a Node that is new enough, and nothing for any other. */
export const NODE_PROBE = 'process.getBuiltinModule ? process.execPath : ""';

/** Asks the program itself, which also sees through a version manager's slow shim. */
function realNode(candidate: string, env: Environment): string | undefined {
  return spawnSync(candidate, ['-p', NODE_PROBE], {
    env,
    encoding: 'utf8',
    timeout: 5000,
    windowsHide: true,
  }).stdout?.trim();
}

/** A full path to Node, because an agent's PATH may differ. A link such as Homebrew's outlives the file behind it. */
export function findRuntime({ env, home, outDir }: Surroundings & { outDir: string }): Runtime {
  const onPath = env.PATH ? which.sync('node', { path: env.PATH, nothrow: true }) : null;
  const node = process.versions.electron ? onPath && realNode(onPath, env) : process.execPath;
  if (!node) {
    writeLaunchers(home, outDir);
    return launcherRuntime(home, env.SystemRoot);
  }
  return [onPath && !SHORT_LIVED.test(onPath) && realpathSync(onPath) === realpathSync(node) ? onPath : node];
}
