// Facts that are handed to every compaction's summariser, and given back afterwards.

import { formatExact, plural } from '../../rules/format';
import { livePath } from '../../rules/live/protocol';
import { CLIENT_CAP } from '../../rules/memory/sections';
import type { Pin } from '../../rules/memory/view';
import { readDocument, saveDocument, withLines } from '../files/document';
import { pathIn } from '../files/home';
import { withLock } from '../files/lock';
import { listFolder } from '../files/read';
import { writeAtomic } from '../files/write';
import { projectOf } from '../projects/identify';
import { takeFile } from '../sessions/live';
import { readSidecar } from '../sessions/sidecar';
import { memoryLock, type Place, pinsPath, readPinsSection, textSection } from './files';
import { registerProject } from './ledger';
import { previewStart } from './start';

const MAX_PIN_LENGTH = 1000;

const factOf = (line: string): string => line.replace(/^\s*[-*+] /, '').trim();
const factsIn = (text: string): string[] => text.split('\n').map(factOf).filter(Boolean);

export function listPins(place: Place): Pin[] {
  const sessions = listFolder(pathIn(place.home, 'projects', place.project.id, 'pins')).flatMap(
    (name) => /^(.*)\.md$/.exec(name)?.[1] ?? [],
  );
  return [undefined, ...sessions].flatMap((sessionId) =>
    factsIn(readDocument(pinsPath(place, sessionId)).text).map((text) => ({ text, sessionId })),
  );
}

/** The running sessions that a pin applies to. */
function audience({ home, project }: Place, sessionId: string | undefined): string[] {
  if (sessionId) return [sessionId];
  const records = [...readSidecar(pathIn(home, 'sidecar'))];
  return records
    .filter(([, { activity, cwd }]) => activity !== 'ended' && cwd && projectOf(cwd).id === project.id)
    .map(([id]) => id);
}

/** Each of those sessions takes its file of new pins at its next prompt. */
function changeUndelivered(place: Place, sessionId: string | undefined, change: (facts: string[]) => string[]): void {
  for (const id of audience(place, sessionId)) {
    const path = livePath(place.home, id, 'pins.txt');
    const facts = change(factsIn(takeFile(path) ?? '').slice(1));
    if (facts.length > 0)
      writeAtomic(
        path,
        ['The user has pinned this. It applies from now on:', ...facts.map((fact) => `- ${fact}`)].join('\n'),
      );
  }
}

function assertFits(place: Place, line: string, sessionId: string | undefined): void {
  const budget = Math.min(place.settings['thresholds.session_start_max_bytes'] || CLIENT_CAP, CLIENT_CAP);
  const capped = { ...place, settings: { ...place.settings, 'thresholds.session_start_max_bytes': budget } };
  for (const id of new Set([sessionId, ...audience(place, sessionId)])) {
    const { path, text = '' } = readPinsSection(place, id);
    const pins = textSection('pins', path, withLines(text, line));
    const fits = (['startup', 'compact'] as const).every(
      (source) => previewStart(capped, source, id, [pins]).sections[0]?.injected,
    );
    if (!fits)
      throw new Error(
        `Pins would take ${plural(pins.bytes, 'byte')}, which does not fit a budget of ${formatExact(budget)}. Remove a pin first.`,
      );
  }
}

/** Without a session, the pin is the project's. */
export function addPin(place: Place, { text, sessionId }: Pin): void {
  const fact = factOf(text.replace(/\s+/g, ' '));
  if (!fact) throw new Error('There is nothing to pin.');
  if (fact.length > MAX_PIN_LENGTH)
    throw new Error(
      `A pin can be at most ${formatExact(MAX_PIN_LENGTH)} characters. Longer text belongs in a memory file.`,
    );
  withLock(place.home, memoryLock(place), () => {
    if (factsIn(readPinsSection(place, sessionId).text ?? '').includes(fact)) return;
    assertFits(place, `- ${fact}`, sessionId);
    const path = pinsPath(place, sessionId);
    const saved = readDocument(path);
    saveDocument(path, withLines(saved.text, `- ${fact}`), saved.revision);
    registerProject(place.home, place.project);
    changeUndelivered(place, sessionId, (facts) => [...facts, fact]);
  });
}

export function removePin(place: Place, { text, sessionId }: Pin): void {
  withLock(place.home, memoryLock(place), () => {
    const path = pinsPath(place, sessionId);
    const saved = readDocument(path);
    if (!factsIn(saved.text).includes(factOf(text))) throw new Error('There is no such pin.');
    saveDocument(
      path,
      saved.text
        .split('\n')
        .filter((line) => factOf(line) !== factOf(text))
        .join('\n'),
      saved.revision,
    );
    changeUndelivered(place, sessionId, (facts) => facts.filter((fact) => fact !== factOf(text)));
  });
}
