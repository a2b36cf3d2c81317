import {
  parseRecord,
  prune,
  type SessionRecord,
  type SessionRecords,
  serializeRecord,
} from '../../rules/sessions/record';
import { asObject, isObject } from '../../rules/values';
import { pathIn } from '../files/home';
import { withLock } from '../files/lock';
import { readState, recoverState, writeState } from '../files/state';
import { sweepTemporaryFiles } from '../files/write';

export function readSidecar(path: string): SessionRecords {
  const records: SessionRecords = new Map();
  for (const [id, stored] of Object.entries(asObject(readState(path)?.sessions))) {
    const record = parseRecord(stored);
    if (record) records.set(id, record);
  }
  return records;
}

/** Changes one session's record under the lock, and prunes the rest. */
export function updateSidecar(
  home: string,
  id: string,
  change: (record: SessionRecord | undefined) => SessionRecord | undefined,
  report: (message: string) => void,
): void {
  const path = pathIn(home, 'sidecar');
  withLock(home, 'sidecar', () => {
    const stored = recoverState(path, report, ({ sessions }) => (isObject(sessions) ? sessions : undefined)) ?? {};
    const record = change(parseRecord(stored[id]));
    if (record) writeState(path, { sessions: prune({ ...stored, [id]: serializeRecord(record) }, id, Date.now()) });
  });
  sweepTemporaryFiles(home, Date.now());
}
