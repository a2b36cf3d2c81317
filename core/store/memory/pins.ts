// Facts that are handed to every subagent and every compaction's summariser, and given back afterwards.

import type { InjectionCap } from '../../rules/agents/profile';
import { Failed } from '../../rules/failures/failed';
import { asPin, factOf, MAX_PIN_LENGTH } from '../../rules/memory/pin';
import type { Pin } from '../../rules/memory/view';
import { readDocument, saveDocument, withLines } from '../files/document';
import { keepText } from '../files/kept';
import { withLock } from '../files/lock';
import { sinceBoot } from '../files/process';
import { statIfExists } from '../files/read';
import { projectOf } from '../projects/identify';
import { addMember, membersOf, type Place, registerProject, withSettings } from '../projects/projects';
import { oldMembersOf, oldProjectPath } from '../sessions/format-1';
import { leaveNewPins, takeNewPins } from '../sessions/live';
import { openRecords, unrecorded } from '../sessions/records';
import { keepingOf } from './earlier';
import { assertWritable, memoryLock, projectPinsPath, readPinsSection, sessionPinsPaths, textSection } from './files';
import { previewStart } from './start';

const factsIn = (text: string): string[] => text.split('\n').map(factOf).filter(Boolean);

const pathsOf = (place: Place, sessionId: string | undefined): string[] =>
  sessionId ? sessionPinsPaths(place, sessionId) : [projectPinsPath(place)];

/** The project's pins, and those of one session or of all. */
export function listPins(place: Place, only?: string): Pin[] {
  const sessions = only ? [only] : new Set([...oldMembersOf(place, 'pins.md'), ...membersOf(place)]);
  return [undefined, ...sessions].flatMap((sessionId) =>
    pathsOf(place, sessionId).flatMap((path) => factsIn(readDocument(path).text).map((text) => ({ text, sessionId }))),
  );
}

/** Format 1 forgot a session that left its sidecar. One that started since the last boot may still be running. */
function forgottenSessions(place: Place): string[] {
  const bootedAt = Date.now() - sinceBoot();
  const startedAt = (id: string): number => statIfExists(oldProjectPath(place, id, 'starts.json'))?.mtimeMs ?? 0;
  const recent = oldMembersOf(place, 'starts.json').filter((id) => startedAt(id) > bootedAt);
  return unrecorded(place.home, recent);
}

/** The running sessions that a pin applies to, and whether each has hooks of format 1. */
function audienceOf(place: Place, sessionId: string | undefined, now: number): Map<string, boolean | undefined> {
  const { home, project } = place;
  const forgotten = new Map<string, boolean | undefined>(forgottenSessions(place).map((id) => [id, true]));
  const open = openRecords(home, now);
  if (sessionId) return new Map([[sessionId, open.get(sessionId)?.hasOldHooks ?? forgotten.get(sessionId)]]);
  const here = [...open].filter(([, { cwd }]) => cwd && projectOf(home, cwd).id === project.id);
  return new Map([...forgotten, ...here.map(([id, { hasOldHooks }]) => [id, hasOldHooks] as const)]);
}

function changeUndelivered(
  { home }: Place,
  audience: ReturnType<typeof audienceOf>,
  change: (facts: string[]) => string[],
): void {
  for (const [id, hasOldHooks] of audience) {
    const facts = change(factsIn(takeNewPins(home, id)));
    if (facts.length > 0) leaveNewPins(home, id, facts.map((fact) => `- ${fact}`).join('\n'), hasOldHooks);
  }
}

function assertFits(
  place: Place,
  line: string,
  sessionIds: (string | undefined)[],
  cap: InjectionCap | undefined,
): void {
  const limits = [place.settings['thresholds.session_start_max_bytes'], cap?.characters ?? 0].filter(Boolean);
  if (limits.length === 0) return;
  const budget = Math.min(...limits);
  const capped = withSettings(place, { 'thresholds.session_start_max_bytes': budget });
  for (const id of new Set(sessionIds)) {
    const { path, text = '' } = readPinsSection(place, id);
    const pins = textSection('pins', path, withLines(text, line));
    const fits = (['startup', 'compact'] as const).every(
      (source) => previewStart(capped, source, id, { replacing: [pins] }).sections[0]?.injected,
    );
    if (!fits) throw new Failed({ code: 'pins-do-not-fit', bytes: pins.bytes, budget });
  }
}

/** Without a session, the pin is the project's. Returns false if it was there already. */
export function addPin(place: Place, { text, sessionId }: Pin, now: number, cap: InjectionCap | undefined): boolean {
  const fact = asPin(text);
  if (!fact) throw new Failed({ code: 'pin-empty' });
  if (fact.length > MAX_PIN_LENGTH) throw new Failed({ code: 'pin-too-long', limit: MAX_PIN_LENGTH });
  if (!sessionId) assertWritable(place);
  return withLock(place.home, memoryLock(place), () => {
    if (factsIn(readPinsSection(place, sessionId).text ?? '').includes(fact)) return false;
    const audience = audienceOf(place, sessionId, now);
    // A session that may be long dead must not stand in a pin's way.
    const forgotten = new Set(forgottenSessions(place));
    assertFits(place, `- ${fact}`, [sessionId, ...[...audience.keys()].filter((id) => !forgotten.has(id))], cap);
    const path = sessionId
      ? sessionPinsPaths(place, sessionId)[audience.get(sessionId) ? 0 : 1]
      : projectPinsPath(place);
    registerProject(place.home, place.project);
    if (sessionId) addMember(place, sessionId);
    const saved = readDocument(path);
    saveDocument(path, withLines(saved.text, `- ${fact}`), saved.revision);
    changeUndelivered(place, audience, (facts) => [...facts, fact]);
    return true;
  });
}

export function removePin(place: Place, { text, sessionId }: Pin, now: number): void {
  const fact = factOf(text);
  withLock(place.home, memoryLock(place), () => {
    const holders = pathsOf(place, sessionId)
      .map((path) => ({ path, ...readDocument(path) }))
      .filter((saved) => factsIn(saved.text).includes(fact));
    if (holders.length === 0) throw new Failed({ code: 'pin-unknown' });
    keepText(`- ${fact}\n`, keepingOf(place, 'pins', 'deleted', now));
    for (const saved of holders) {
      const lines = saved.text.split('\n').filter((line) => factOf(line) !== fact);
      saveDocument(saved.path, lines.join('\n'), saved.revision);
    }
    // A session that closed with the pin still waiting would be given it when resumed.
    const members = sessionId ? [] : [...oldMembersOf(place, 'starts.json'), ...membersOf(place)];
    const audience = new Map([...members.map((id) => [id, undefined] as const), ...audienceOf(place, sessionId, now)]);
    changeUndelivered(place, audience, (facts) => facts.filter((other) => other !== fact));
  });
}
