// What a session that is cleared leaves for the one that takes its place. Its capture runs in a worker, and would be
// too late. An agent names neither session to the other, so the two meet by their process.

import { pinsLeftBehind } from '../../rules/for-model/cleared';
import { hashOf } from '../../rules/hash';
import { factOf } from '../../rules/memory/pin';
import type { Section } from '../../rules/memory/sections';
import { sessionPath } from '../../rules/sessions/folder';
import { isSessionId } from '../../rules/sessions/record';
import { MINUTE } from '../../rules/time';
import { asCount, asText, type Json, parseObject } from '../../rules/values';
import { pathIn } from '../files/home';
import { pidSpace } from '../files/process';
import { writeState } from '../files/state';
import { takeFile } from '../files/write';
import type { Place } from '../projects/projects';
import { readPinsSection, textSection } from './files';

/** A note that is older was left by a process that died, and whose pid is in use again. */
const FRESH_FOR = 10 * MINUTE;

export interface Cleared {
  sessionId: string;
  at: number;
  /** What came of it, in words for the model. */
  work?: string;
}

const notePath = (home: string, pid: number): string =>
  pathIn(home, 'cache', `cleared-${hashOf(`${pidSpace()} ${pid}`)}`);

const parseCleared = ({ sessionId, at, work }: Json = {}): Cleared | undefined =>
  isSessionId(sessionId) && asCount(at) ? { sessionId, at: Number(at), work: asText(work) } : undefined;

/** A session that was never prompted passes on what it was left. */
export function leaveCleared(home: string, pid: number, own: Cleared): void {
  const inherited = parseCleared(parseObject(takeFile(sessionPath(home, own.sessionId, 'cleared.json')) ?? ''));
  writeState(notePath(home, pid), { ...(own.work ? own : (inherited ?? own)), leftAt: own.at });
}

export function takeCleared(home: string, pid: number, heirId: string, now: number): Cleared | undefined {
  const note = parseObject(takeFile(notePath(home, pid)) ?? '');
  const cleared = now - Number(note?.leftAt) <= FRESH_FOR ? parseCleared(note) : undefined;
  if (cleared?.work) writeState(sessionPath(home, heirId, 'cleared.json'), cleared);
  return cleared;
}

/** Those of a session's pins that the project does not have too. */
export function ownPins(place: Place, sessionId: string): string[] {
  const pinsOf = (id?: string): string[] => (readPinsSection(place, id).text ?? '').split('\n').map(factOf);
  const shared = new Set(['', ...pinsOf()]);
  return pinsOf(sessionId).filter((pin) => !shared.has(pin));
}

export function clearedSection(place: Place, { work }: Cleared, pins: readonly string[]): Section[] {
  // Whoever has switched off the entries of open sessions wants a clean start.
  const parts = [place.settings['session_start.inject_files'].includes('now') && work, pinsLeftBehind(pins)];
  const text = parts.filter(Boolean).join('\n');
  return text ? [textSection('cleared', null, text)] : [];
}
