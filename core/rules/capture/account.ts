// Any worker may pick up any job, and a session's text must go only where that session's own did.

import { hashOf } from '../hash';
import type { Environment } from '../values';
import type { Job } from './job';

/** The names of the variables that an agent's account depends on. */
export interface AccountVariables {
  /** Those that choose a server, a profile or a model. They are stored with a job. */
  routing: RegExp;
  /** Never stored. */
  credentials: RegExp;
  /** Those that the agent sets for one session's children. */
  session?: RegExp;
}

const TIDEMARKS_OWN = /^(LARK_|ELECTRON_)/;

/** Enough to tell two keys apart, and far too little to recover one. */
const stamp = (name: string, value = ''): string => `${name} ${hashOf(value).slice(0, 6)}`;

const pick = (env: Environment, isWanted: (name: string) => boolean): Environment =>
  Object.fromEntries(
    Object.keys(env)
      .filter(isWanted)
      .map((name) => [name, env[name]]),
  );

export const accountOf = (
  env: Environment,
  { routing, credentials }: AccountVariables,
): Pick<Job, 'env' | 'credentials'> => ({
  env: pick(env, (name) => /^PATH$/i.test(name) || routing.test(name)),
  credentials: Object.keys(env)
    .filter((name) => credentials.test(name) && env[name])
    .map((name) => stamp(name, env[name])),
});

export const hasCredentials = ({ credentials = [] }: Job, env: Environment): boolean =>
  credentials.every((needed) => {
    const [name = ''] = needed.split(' ');
    return stamp(name, env[name]) === needed;
  });

/** The worker may have been started by any agent's session, so every agent's variables are taken out. */
export function writerEnvironment(job: Job, env: Environment, accounts: readonly AccountVariables[]): Environment {
  const isSessions = (name: string): boolean => job.credentials?.includes(stamp(name, env[name])) ?? false;
  const patterns = [
    TIDEMARKS_OWN,
    ...accounts.flatMap(({ routing, credentials, session }) => [routing, credentials, session]),
  ];
  const inherited = pick(env, (name) => isSessions(name) || !patterns.some((pattern) => pattern?.test(name)));
  return { ...inherited, ...job.env, TIDEMARK_NOTE_WRITER: '1' };
}
