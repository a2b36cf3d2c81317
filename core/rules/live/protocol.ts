// How the app talks with the code that lives inside a running agent: small files in the home's live/ folder.
// Claude Code's plugin modules have no Node, so this file uses none.
import { causeOf, parseObject } from '../values';

export type LiveFile = 'report.json' | 'compact.json' | 'outcome.json' | 'pins.txt' | 'remember.json';

export const livePath = (home: string, sessionId: string, file: LiveFile): string =>
  `${home}/live/${sessionId}.${file}`;

/** An agent's own figures for a session. */
export interface Report {
  /** Why it will not compact on request. */
  refusal?: string;
  autoCompactTokens?: number;
  isAutoCompactOff?: boolean;
  /** The agent's estimate of what fills the context. */
  breakdown?: { name: string; tokens: number }[];
  costUsd?: number;
  cacheExpiresAt?: number;
  cacheTtlMs?: number;
}

export interface CompactRequest {
  id: string;
  expiresAt: number;
}

export interface Outcome {
  requestId: string;
  result: 'running' | 'done' | 'failed';
  detail?: string;
}

export interface LiveFiles {
  /** Reads and removes a file. Of several that try at once, one gets it. */
  take(path: string): Promise<string | undefined>;
  /** Replaces a file in one step. */
  put(path: string, text: string): Promise<void>;
}

export const serialize = (state: object): string => JSON.stringify({ version: 1, ...state });

export interface Compactor {
  now(): number | Promise<number>;
  isBusy(): boolean;
  compact(): Promise<unknown>;
}

const DURING_TURN = 'The session is in the middle of a turn.';

/** Runs a waiting request, at most once and never late. */
export async function answerRequest(
  home: string,
  sessionId: string,
  files: LiveFiles,
  agent: Compactor,
): Promise<void> {
  const request = parseObject((await files.take(livePath(home, sessionId, 'compact.json'))) ?? '');
  if (!request) return;
  const answer = (result: Outcome['result'], detail?: string): Promise<void> =>
    files.put(
      livePath(home, sessionId, 'outcome.json'),
      serialize({ requestId: String(request.id), result, detail } satisfies Outcome),
    );
  if (!((await agent.now()) <= Number(request.expiresAt))) return answer('failed', 'The request had expired.');
  if (agent.isBusy()) return answer('failed', DURING_TURN);
  await answer('running');
  await agent.compact().then(
    () => answer('done'),
    (error) => answer('failed', causeOf(error)),
  );
}
