import { join } from 'node:path';
import type { Environment } from '../../rules/values';
import { expandPath } from '../../store/files/home';
import { listFolder, statIfExists } from '../../store/files/read';

const PROFILE_NAME = /^(?!default$)[a-z0-9][a-z0-9._-]{0,63}$/;

const configRoot = (env: Environment): string => expandPath(`~/${env.PI_CONFIG_DIR || '.omp'}`, env);

/** Those on disk, and the one that the shell has chosen, which may not have run yet. */
function profiles(env: Environment): string[] {
  const folder = join(configRoot(env), 'profiles');
  const made = listFolder(folder).filter((name) => statIfExists(join(folder, name))?.isDirectory());
  return [...made, (env.OMP_PROFILE ?? env.PI_PROFILE ?? '').trim()].filter((name) => PROFILE_NAME.test(name));
}

/** The default profile's folder first. Each profile loads only its own extensions. */
export const agentDirs = (env: Environment): string[] => [
  ...new Set([
    env.PI_CODING_AGENT_DIR ? expandPath(env.PI_CODING_AGENT_DIR, env) : join(configRoot(env), 'agent'),
    ...profiles(env).map((name) => join(configRoot(env), 'profiles', name, 'agent')),
  ]),
];

export function sessionRoots(env: Environment): string[] {
  const xdg = env.XDG_DATA_HOME && !env.PI_CODING_AGENT_DIR && join(env.XDG_DATA_HOME, 'omp');
  const underXdg = xdg ? [xdg, ...profiles(env).map((name) => join(xdg, 'profiles', name))] : [];
  return [...agentDirs(env), ...underXdg].map((folder) => join(folder, 'sessions'));
}
