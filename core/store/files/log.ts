import { renameSync } from 'node:fs';
import { explainFailure } from '../../rules/failures/explain';
import { failureOf, stackOf, storedFailure } from '../../rules/failures/failed';
import type { Failure } from '../../rules/failures/failure';
import { redactAll, redactor } from '../../rules/notes/redact';
import { parseTime, toIso } from '../../rules/time';
import { pathIn } from './home';
import { statIfExists } from './read';
import { rowsBackward } from './rows';
import { appendText } from './write';

const MAX_LOG_BYTES = 512 * 1024;

export type LogName = 'hooks' | 'service';

export interface Log {
  /** Something is wrong, and the work went on. */
  warn(failure: Failure, stack?: string): void;
  /** Some work did not get done. */
  error(failure: Failure, stack?: string): void;
  caught(error: unknown): void;
}

export const logPath = (home: string, name: LogName): string => pathIn(home, 'logs', `${name}.log`);

/** JSON lines, with one older file kept. */
export function openLog(home: string, name: LogName): Log {
  const path = logPath(home, name);
  const write = (level: string, failure: Failure, stack?: string): void => {
    try {
      if ((statIfExists(path)?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
      const line = { at: toIso(Date.now()), level, message: explainFailure(failure), failure, stack };
      appendText(path, `${JSON.stringify(redactAll(line, redactor([])))}\n`);
    } catch {
      // A full or read-only disk leaves nowhere to report to, and the caller must carry on.
    }
  };
  return {
    warn: (failure, stack) => write('WARNING', failure, stack),
    error: (failure, stack) => write('ERROR', failure, stack),
    caught: (error) => write('ERROR', failureOf(error), stackOf(error)),
  };
}

/** Runs work whose failure must not stop what follows. */
export function attempt<Result>(log: Log, work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    log.caught(error);
    return undefined;
  }
}

export function lastError(home: string, name: LogName): { at: number; cause: Failure } | undefined {
  const path = logPath(home, name);
  if (!statIfExists(path)) return undefined;
  for (const { row } of rowsBackward(path, { marks: ['"ERROR"'] })) {
    const cause = row.level === 'ERROR' && storedFailure(row.failure, row.message);
    if (cause) return { at: parseTime(row.at) ?? 0, cause };
  }
  return undefined;
}
