import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import type { Environment } from '../../../core/rules/values';
import type { Runtime } from '../../../core/store/connections/connection';
import { type Surroundings, userHome } from '../../../core/store/files/home';
import { listFolder } from '../../../core/store/files/read';
import { launcherRuntime, writeLaunchers } from './launcher';

// Folders that a version manager or npm puts on PATH for one shell only.
const SHORT_LIVED = /fnm_multishells|node_modules|[\\/]xfs-/;

/** Where version managers keep their Nodes in the user's home. Only a shell puts those on PATH. */
const MANAGED_NODES = [
  '.nvm/versions/node/*/bin/node',
  '.volta/tools/image/node/*/bin/node',
  '.local/share/fnm/node-versions/*/installation/bin/node',
  'Library/Application Support/fnm/node-versions/*/installation/bin/node',
  '.fnm/node-versions/*/installation/bin/node',
  '.local/share/mise/installs/node/*/bin/node',
  '.asdf/installs/nodejs/*/bin/node',
  '.nodenv/versions/*/bin/node',
];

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

function nodesOnPath(env: Environment): readonly string[] {
  // Windows calls it Path, and a thread's copy of the environment minds the case.
  const path = env.PATH ?? env.Path;
  return (path && which.sync('node', { path, all: true, nothrow: true })) || [];
}

/** Each manager's newest comes first. */
const managedNodes = (env: Environment): string[] =>
  MANAGED_NODES.flatMap((pattern) => {
    const [folder = '', inside = ''] = pattern.split('/*/');
    return listFolder(join(userHome(env), folder))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((version) => join(userHome(env), folder, version, inside));
  });

/** A link such as Homebrew's outlives the file behind it. */
const lastingName = (node: string, env: Environment): string =>
  nodesOnPath(env).find((link) => !SHORT_LIVED.test(link) && realpathSync(link) === realpathSync(node)) ?? node;

/** For the desktop app, which is not Node itself. */
export function findNode(env: Environment): string | undefined {
  for (const candidate of [...nodesOnPath(env), ...managedNodes(env)]) {
    const node = realNode(candidate, env);
    if (node) return node;
  }
  return undefined;
}

/** A full path to Node, because an agent's PATH may differ. */
export function findRuntime({ env, home, outDir }: Surroundings & { outDir: string }): Runtime {
  const node = process.versions.electron ? findNode(env) : process.execPath;
  if (node) return [lastingName(node, env)];
  writeLaunchers(home, outDir);
  return launcherRuntime(home, env.SystemRoot);
}
