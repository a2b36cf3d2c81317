import { pathIn } from '../files/home';
import { withLock } from '../files/lock';
import { readState, recoverState, writeState } from '../files/state';
import { sweepTemporaryFiles } from '../files/write';
import { asObject, isObject, type Json } from '../values';
import { parseRecord, prune, type SessionRecord, type SessionRecords, serializeRecord } from './record';

function parseSidecar(state: Json | undefined): SessionRecords {
  const records: SessionRecords = new Map();
  for (const [id, stored] of Object.entries(asObject(state?.sessions))) {
    const record = parseRecord(stored);
    if (record) records.set(id, record);
  }
  return records;
}

export const readSidecar = (path: string): SessionRecords => parseSidecar(readState(path));

/** Changes one session's record under the lock, and prunes the rest. */
export function updateSidecar(
  home: string,
  id: string,
  change: (record: SessionRecord | undefined) => SessionRecord | undefined,
  report: (message: string) => void,
): void {
  const path = pathIn(home, 'sidecar');
  withLock(home, 'sidecar', () => {
    const records = parseSidecar(recoverState(path, report, (state) => (isObject(state.sessions) ? state : undefined)));
    const record = change(records.get(id));
    if (!record) return;
    const kept = prune(records.set(id, record), id, Date.now());
    writeState(path, { sessions: Object.fromEntries([...kept].map(([key, value]) => [key, serializeRecord(value)])) });
  });
  sweepTemporaryFiles(home, Date.now());
}
