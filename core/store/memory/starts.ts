// What sessions have been given: a count for the handoff, and a record for each session.

import { existsSync, readFileSync } from 'node:fs';
import type { StartRecord } from '../../rules/memory/view';
import { sessionPath } from '../../rules/sessions/folder';
import type { Project } from '../../rules/sessions/session';
import { asList, asText } from '../../rules/values';
import { pathIn } from '../files/home';
import { statIfExists } from '../files/read';
import { peekState, writeState } from '../files/state';
import { appendText, removeFile } from '../files/write';
import type { Place } from '../projects/projects';
import { addMember, membersOf } from '../projects/projects';
import { latestOf, oldMembersOf, oldProjectPath } from '../sessions/format-1';

const STARTS_PER_SESSION = 3;

export interface SessionLedger {
  given: string;
  starts: StartRecord[];
}

const ledgerPath = (place: Place, id: string): string =>
  latestOf(place.home, id, 'starts.json', oldProjectPath(place, id, 'starts.json'));

// A tally with one line for each delivery. Appending needs no lock, however many sessions start at once.
const tallyPath = (home: string, { id }: Project): string => pathIn(home, 'projects', id, 'handoff-deliveries.txt');

const LISTED = ' listed';

export interface Deliveries {
  /** Starts that were given the handoff or told of it. */
  total: number;
  /** Those that were given it in full. */
  shown: number;
}

/** A handoff with other words has another fingerprint, so it is a new one whoever wrote it. */
export function deliveriesOf(home: string, project: Project, fingerprint: string): Deliveries {
  const path = tallyPath(home, project);
  const tally = existsSync(path) ? readFileSync(path, 'utf8') : '';
  const count = (line: string): number => tally.split(line).length - 1;
  return { total: count(fingerprint), shown: count(fingerprint) - count(fingerprint + LISTED) };
}

export function countDelivery(home: string, project: Project, fingerprint: string, isShown: boolean): void {
  appendText(tallyPath(home, project), `${fingerprint}${isShown ? '' : LISTED}\n`);
}

export const resetDeliveries = (home: string, project: Project): void => removeFile(tallyPath(home, project));

export function readLedger(place: Place, sessionId: string): SessionLedger {
  const stored = peekState(ledgerPath(place, sessionId));
  return { given: asText(stored?.given) ?? '', starts: asList(stored?.starts) as StartRecord[] };
}

export function writeLedger(place: Place, sessionId: string, { given, starts }: SessionLedger): void {
  writeState(sessionPath(place.home, sessionId, 'starts.json'), { given, starts: starts.slice(-STARTS_PER_SESSION) });
  addMember(place, sessionId);
}

/** Newest first. */
export function recentStarts(place: Place, count: number): StartRecord[] {
  const latest = [...new Set([...membersOf(place), ...oldMembersOf(place, 'starts.json')])]
    .map((id) => ({ id, at: statIfExists(ledgerPath(place, id))?.mtimeMs ?? 0 }))
    .sort((a, b) => b.at - a.at)
    .slice(0, count);
  const starts = latest.flatMap(({ id }) => readLedger(place, id).starts);
  return starts.sort((a, b) => b.at - a.at).slice(0, count);
}
