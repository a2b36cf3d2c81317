import { join } from 'node:path';
import type { Environment } from '../../rules/values';
import { expandPath } from '../../store/files/home';

export const agentDir = (env: Environment): string =>
  expandPath(env.PI_CODING_AGENT_DIR || `~/${env.PI_CONFIG_DIR || '.omp'}/agent`, env);

export function sessionRoots(env: Environment): string[] {
  const underXdg = env.XDG_DATA_HOME && !env.PI_CODING_AGENT_DIR ? [join(env.XDG_DATA_HOME, 'omp', 'sessions')] : [];
  return [join(agentDir(env), 'sessions'), ...underXdg];
}
