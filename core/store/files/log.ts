import { appendFileSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { parseTime, toIso } from '../../rules/time';
import { pathIn } from './home';
import { statIfExists } from './read';
import { rowsBackward } from './rows';
import { makeFolder } from './write';

const MAX_LOG_BYTES = 512 * 1024;

export type LogName = 'hooks' | 'service';
export type Log = (level: 'INFO' | 'WARNING' | 'ERROR', message: string) => void;

export const logPath = (home: string, name: LogName): string => pathIn(home, 'logs', `${name}.log`);

/** JSON lines, with one older file kept. */
export function openLog(home: string, name: LogName): Log {
  const path = logPath(home, name);
  return (level, message) => {
    try {
      makeFolder(dirname(path));
      if ((statIfExists(path)?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
      appendFileSync(path, `${JSON.stringify({ at: toIso(Date.now()), level, message })}\n`, { mode: 0o600 });
    } catch {
      // A full or read-only disk leaves nowhere to report to, and the caller must carry on.
    }
  };
}

export function lastError(home: string, name: LogName): { at: number; message: string } | undefined {
  const path = logPath(home, name);
  if (!statIfExists(path)) return undefined;
  for (const { row } of rowsBackward(path, { marks: ['"ERROR"'] })) {
    if (row.level === 'ERROR') return { at: parseTime(row.at) ?? 0, message: String(row.message) };
  }
  return undefined;
}
