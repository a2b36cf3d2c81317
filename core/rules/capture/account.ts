// Any worker may pick up any job, and a session's text must go only where that session's own did.

import type { Job } from '../../store/queue/jobs';
import { hashOf } from '../hash';
import type { Environment } from '../values';

const ROUTING =
  /^(PATH|CLAUDE_CONFIG_DIR|ANTHROPIC_\w*(BASE_URL|MODEL|PROJECT_ID)|CLAUDE_CODE_USE_\w+|AWS_(PROFILE|REGION)|CLOUD_ML_REGION|OPENAI_BASE_URL|PI_(CODING_AGENT|CONFIG)_DIR|(OMP|PI)_PROFILE)$/i;
const CREDENTIAL = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN|CUSTOM_HEADERS)|CLAUDE_CODE_OAUTH_TOKEN|OPENAI_API_KEY)$/;
// The writer is a new session of its own, and has no business with Tidemark's variables.
const NOT_INHERITED =
  /^(LARK_|ELECTRON_|CLAUDECODE$|CLAUDE_(PID|PROJECT_DIR|PLUGIN_|ENV_FILE)|CLAUDE_CODE_(ENTRYPOINT|SESSION|CHILD|MESSAGING|SSE_PORT))/;

/** Enough to tell two keys apart, and far too little to recover one. */
const stamp = (name: string, value = ''): string => `${name} ${hashOf(value).slice(0, 6)}`;

const pick = (env: Environment, isWanted: (name: string) => boolean): Environment =>
  Object.fromEntries(
    Object.keys(env)
      .filter(isWanted)
      .map((name) => [name, env[name]]),
  );

export const accountOf = (env: Environment): Pick<Job, 'env' | 'credentials'> => ({
  env: pick(env, (name) => ROUTING.test(name)),
  credentials: Object.keys(env)
    .filter((name) => CREDENTIAL.test(name) && env[name])
    .map((name) => stamp(name, env[name])),
});

export const hasCredentials = ({ credentials = [] }: Job, env: Environment): boolean =>
  credentials.every((needed) => accountOf(env).credentials?.includes(needed));

export function writerEnvironment(job: Job, env: Environment): Environment {
  const isSessions = (name: string): boolean => job.credentials?.includes(stamp(name, env[name])) ?? false;
  const inherited = pick(env, (name) =>
    CREDENTIAL.test(name) ? isSessions(name) : !ROUTING.test(name) && !NOT_INHERITED.test(name),
  );
  return { ...inherited, PATH: env.PATH, ...job.env, TIDEMARK_NOTE_WRITER: '1' };
}
