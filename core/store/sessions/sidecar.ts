// session-stats.json: an export of the latest sessions, for other programs.

import type { ReportFailure } from '../../rules/failures/failure';
import { parseRecord, type SessionRecords } from '../../rules/sessions/record';
import { asObject, isObject, type Json } from '../../rules/values';
import { pathIn } from '../files/home';
import { readState, recoverState, writeState } from '../files/state';

export function readSidecar(path: string): SessionRecords {
  const records: SessionRecords = new Map();
  for (const [id, stored] of Object.entries(asObject(readState(path)?.sessions))) {
    const record = parseRecord(stored);
    if (record) records.set(id, record);
  }
  return records;
}

/** Its entries as they are stored, for a writer that holds the lock. */
export const openSidecar = (home: string, report: ReportFailure): Json =>
  recoverState(pathIn(home, 'sidecar'), report, ({ sessions }) => (isObject(sessions) ? sessions : undefined)) ?? {};

export function writeSidecar(home: string, sessions: Json): void {
  writeState(pathIn(home, 'sidecar'), { sessions });
}
