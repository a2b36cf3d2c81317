// A subagent's compaction fires its parent's hooks, and older clients do not say whose it is. The proof of the
// session's own is a boundary in its transcript, which the client writes only once PostCompact has returned.

import { closeSync, openSync } from 'node:fs';
import { claudeCodeFormat } from '../../core/agents/claude-code/format';
import { sizesOf } from '../../core/agents/jsonl/measure';
import { MINUTE } from '../../core/rules/time';
import { asCount, asObject } from '../../core/rules/values';
import { startDetached } from '../../core/store/files/detach';
import { pathIn } from '../../core/store/files/home';
import { attempt } from '../../core/store/files/log';
import { statIfExists } from '../../core/store/files/read';
import { rowsBackward } from '../../core/store/files/rows';
import { removeFile, sleepSync, uniqueSuffix, writeAtomic } from '../../core/store/files/write';
import { readRecord, recordObservation } from '../../core/store/sessions/records';
import type { HookCall, Step } from './run-hook';

const POLL_MS = 50;
// The user's own PostCompact hooks hold the boundary back for as long as they run.
const LONGEST_WAIT = MINUTE;

function awaitBoundary({ home, sessionId, at }: HookCall, path: string, from: number): boolean {
  for (let waited = 0, seen = from; waited < LONGEST_WAIT; waited += POLL_MS) {
    const size = statIfExists(path)?.size;
    const record = readRecord(home, sessionId);
    // Once another compaction has begun, the next boundary is that one's.
    const isSuperseded =
      record && record.at > at && (record.activity === 'compacting' || (record.compactedAt ?? 0) > at);
    if (size === undefined || isSuperseded) return false;
    const rows = size === seen ? [] : [...rowsBackward(path, { from, marks: claudeCodeFormat.sizeMarks })];
    if (rows.flatMap(({ row }) => claudeCodeFormat.entries(row)).some(({ kind }) => kind === 'boundary')) return true;
    seen = size;
    sleepSync(POLL_MS);
  }
  return false;
}

/** Runs this hook again, detached. Its input is a file without a name, so that no kill leaves the summary lying about. */
function askAgainLater({ home, payload, at }: HookCall, from: number): void {
  const path = pathIn(home, 'cache', `${uniqueSuffix()}.tmp`);
  writeAtomic(path, JSON.stringify({ ...payload, awaits_boundary: { from, at } }));
  const input = openSync(path, 'r');
  removeFile(path);
  startDetached([process.execPath, ...process.argv.slice(1)], process.env, input);
  closeSync(input);
}

/** The call, unless it tells of a compaction that is not known to be the session's own. */
function confirmed(call: HookCall): HookCall | undefined {
  const { home, log, sessionId, payload, transcriptPath: path, at } = call;
  if (payload.agent_id) return undefined;
  // Nobody can ask a subagent to compact.
  if (payload.hook_event_name !== 'PostCompact' || payload.trigger !== 'auto' || !path) return call;
  if (payload.awaits_boundary) {
    const awaited = asObject(payload.awaits_boundary);
    const original = { ...call, at: asCount(awaited.at) ?? at };
    return awaitBoundary(original, path, asCount(awaited.from) ?? 0) ? original : undefined;
  }
  const size = statIfExists(path)?.size;
  // No PreCompact comes before a trim, so this is the only look at the size that it began from.
  const sizes = size ? sizesOf(path, claudeCodeFormat) : undefined;
  const hasLanded = sizes?.measurement?.state === 'compacted';
  if (hasLanded && readRecord(home, sessionId)?.state !== 'compacted') return call;
  recordObservation(home, sessionId, () => ({ at, activity: 'as-before', ...sizes }), log.warn);
  if (size) askAgainLater(call, size);
  return undefined;
}

/** Keeps steps from taking a subagent's compaction for the session's. */
export const unlessSubagents =
  (...steps: Step[]): Step =>
  (given) => {
    const call = confirmed(given);
    if (call) for (const step of steps) attempt(call.log, () => step(call));
  };
