// The one policy for trying again, for requests and for connections.
import { setTimeout as sleep } from 'node:timers/promises';
import { failureOf } from '../../../../core/rules/failures/failed';
import type { Failure } from '../../../../core/rules/failures/failure';
import { BUSY_CODES, THROTTLED_CODES } from '../../../../core/rules/failures/lark';
import { MINUTE, SECOND } from '../../../../core/rules/time';

const LONGEST_WAIT = MINUTE;
export const POLICY = { attempts: 5, timeoutMs: 10 * SECOND, backoffMs: SECOND / 2 };

/** `attempt` is given the time that one request may take. */
export type Retry = <Result>(attempt: (timeoutMs: number) => Promise<Result>) => Promise<Result>;

export function isPassing(failure: Failure): boolean {
  if (failure.code !== 'http-refused' && failure.code !== 'lark-refused') return failure.code === 'unreachable';
  const larkCode = failure.code === 'lark-refused' ? (failure.larkCode ?? 0) : 0;
  return failure.status === 429 || failure.status >= 500 || [...THROTTLED_CODES, ...BUSY_CODES].includes(larkCode);
}

/** After so many failures in a row. A server may ask for longer. */
export const waitAfter = (failures: number, failure: Failure, backoffMs = POLICY.backoffMs): number =>
  ('retryAfterMs' in failure && failure.retryAfterMs) || Math.min(backoffMs * 2 ** (failures - 1), LONGEST_WAIT);

/** It stops trying once `signal` says that the message is no longer wanted. */
export function retrying(changes: Partial<typeof POLICY> = {}, signal?: AbortSignal): Retry {
  const { attempts, timeoutMs, backoffMs } = { ...POLICY, ...changes };
  return async (attempt) => {
    for (let count = 1; ; count++) {
      try {
        return await attempt(timeoutMs);
      } catch (error) {
        const wait = waitAfter(count, failureOf(error), backoffMs);
        if (!isPassing(failureOf(error)) || count >= attempts || wait > LONGEST_WAIT) throw error;
        await sleep(wait, undefined, { signal }).catch(() => Promise.reject(error));
      }
    }
  };
}
