import { basename, join, resolve } from 'node:path';
import type { Environment } from '../../rules/values';
import { expandPath } from '../../store/files/home';
import { listFolder } from '../../store/files/read';

export const dataFolder = (env: Environment): string =>
  join(expandPath(env.XDG_DATA_HOME || '~/.local/share', env), 'opencode');

export const configFolder = (env: Environment): string =>
  join(expandPath(env.XDG_CONFIG_HOME || '~/.config', env), 'opencode');

export const isDatabase = (path: string): boolean => /\.(db|sqlite3?)$/.test(basename(path));

/** The one that this environment chooses comes first. A build that is not a release has one of its own. */
export function databases(env: Environment): string[] {
  const chosen = env.OPENCODE_DB && env.OPENCODE_DB !== ':memory:' ? env.OPENCODE_DB : 'opencode.db';
  const others = listFolder(dataFolder(env)).filter((name) => /^opencode[\w.-]*\.db$/.test(name));
  return [...new Set([chosen, ...others].map((name) => resolve(dataFolder(env), name)))];
}
