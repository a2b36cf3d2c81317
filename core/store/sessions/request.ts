import { setTimeout as sleep } from 'node:timers/promises';
import type { GaugedSession } from '../../rules/api/snapshot';
import { type CompactRequest, livePath, type Outcome, serialize } from '../../rules/live/protocol';
import { compactBlocker, isBetweenTurns } from '../../rules/live/readiness';
import { MINUTE, SECOND } from '../../rules/time';
import { acquireLock } from '../files/lock';
import { peekState } from '../files/state';
import { uniqueSuffix, writeAtomic } from '../files/write';
import { takeFile } from './live';

const POLL_MS = 100;
const TIMING = { expiresMs: 10 * SECOND, longestMs: 15 * MINUTE };

async function awaitOutcome(
  home: string,
  sessionId: string,
  request: CompactRequest,
  { longestMs, expiresMs }: typeof TIMING,
): Promise<void> {
  for (let waited = 0; waited < longestMs; waited += POLL_MS) {
    await sleep(POLL_MS);
    const outcome = peekState(livePath(home, sessionId, 'outcome.json')) as Outcome | undefined;
    const result = outcome?.requestId === request.id ? outcome.result : undefined;
    if (result === 'done') return;
    if (result === 'failed') throw new Error(`It was not compacted. ${outcome?.detail}`);
    // Taking the request back is what makes sure that it cannot fire later.
    const isUnanswered = !result && waited >= expiresMs;
    if (isUnanswered && (takeFile(livePath(home, sessionId, 'compact.json')) || waited >= 2 * expiresMs)) {
      throw new Error('The session did not answer, so the request was withdrawn. Type /compact in it instead.');
    }
  }
  throw new Error('The compaction began, but the session never said how it ended.');
}

/** Asks a live session to compact. Resolves when it has, and rejects with the reason if it has not. */
export async function requestCompaction(home: string, session: GaugedSession, timing = TIMING): Promise<void> {
  const blocker = compactBlocker(session);
  if (blocker) throw new Error(blocker);
  if (!isBetweenTurns(session)) throw new Error('The session is in the middle of a turn, so it was not compacted.');
  if (session.state !== 'measured') throw new Error('There is nothing new to compact.');
  const release = acquireLock(home, 'compact', { scope: session.id });
  if (!release) throw new Error('It is being compacted already.');
  try {
    const request = { id: uniqueSuffix(), expiresAt: Date.now() + timing.expiresMs };
    writeAtomic(livePath(home, session.id, 'compact.json'), serialize(request));
    await awaitOutcome(home, session.id, request, timing);
  } finally {
    release();
  }
}
