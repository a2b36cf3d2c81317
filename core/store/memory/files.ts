// Where a project's memory lives, and reading it.

import { join, resolve } from 'node:path';
import { failureOf } from '../../rules/failures/failed';
import { GUIDANCE } from '../../rules/for-model/memory';
import { summariserPins } from '../../rules/for-model/pins';
import {
  DEFAULT_FILE_CAP,
  MEMORY_FILES,
  type MemoryFile,
  type Section,
  type SectionName,
} from '../../rules/memory/sections';
import { sessionPath } from '../../rules/sessions/folder';
import { normalizeText, withLines } from '../files/document';
import { expandPath, pathIn } from '../files/home';
import { listFolder, readText, statIfExists } from '../files/read';
import type { Place } from '../projects/projects';
import { rootOfSetting } from '../projects/projects';
import { oldProjectPath } from '../sessions/format-1';
import { withoutDeleted, withoutDeletedNotes } from './without-deleted';

/** Held by whoever writes to a project's memory. */
export const memoryLock = ({ project }: Place): string => `memory-${project.id}`;

/** The key of `memory.dirs` that names this project, however its path was typed. */
export const memoryDirKey = ({ settings, env, project }: Place): string | undefined =>
  Object.keys(settings['memory.dirs']).find((key) => rootOfSetting(key, env) === project.root);

export function memoryDir(place: Place): string {
  const chosen = place.settings['memory.dirs'][memoryDirKey(place) ?? ''];
  if (!chosen) return pathIn(place.home, 'memory', place.project.id);
  return chosen.startsWith('~') ? expandPath(chosen, place.env) : resolve(place.project.root, chosen);
}

/** A file saved as `Handoff.md` is the handoff on every system. */
export function memoryPaths(place: Place): Record<MemoryFile, string> {
  const folder = memoryDir(place);
  let names: string[] = [];
  try {
    names = listFolder(folder);
  } catch {
    // Reading each file reports the cause.
  }
  const pathOf = (file: string): string =>
    join(folder, names.includes(file) ? file : (names.find((name) => name.toLowerCase() === file) ?? file));
  return Object.fromEntries(MEMORY_FILES.map((name) => [name, pathOf(`${name}.md`)])) as Record<MemoryFile, string>;
}

export const noteIndexPath = ({ home, project }: Place): string =>
  pathIn(home, 'projects', project.id, 'note-index.md');

export const textSection = (name: SectionName, path: string | null, text: string): Section => ({
  name,
  path,
  text,
  bytes: Buffer.byteLength(text),
});

/** Never throws, and never reads a file that is far over the cap. */
function readSection(name: SectionName, path: string, cap: number): Section {
  let bytes = 0;
  try {
    const stats = statIfExists(path);
    bytes = stats?.size ?? 0;
    // CRLF can at most double a file, and the cap is on its text.
    if (bytes > cap * 2 + 4096) return { name, path, bytes };
    return textSection(name, path, bytes === 0 ? '' : normalizeText(readText(path, { stats }) ?? ''));
  } catch (error) {
    return { name, path, bytes, failure: failureOf(error) };
  }
}

/** The note index without its paths, in whole lines. */
export function noteTitles(place: Place, maxBytes: number): string {
  const titles = withoutDeletedNotes(readText(noteIndexPath(place)) ?? '')
    .split('\n')
    .map((line) => line.slice(0, Math.max(0, line.lastIndexOf(': '))));
  return titles.reduce(
    (text, title) => (title && Buffer.byteLength(text + title) < maxBytes ? `${text}${title}\n` : text),
    '',
  );
}

export const projectPinsPath = (place: Place): string => join(memoryDir(place), 'pins.md');

/** The files that may hold a session's pins: format 1's, then its own. */
export const sessionPinsPaths = (place: Place, id: string): [old: string, own: string] => [
  oldProjectPath(place, id, 'pins.md'),
  sessionPath(place.home, id, 'pins.md'),
];

/** The project's pins, then the session's. */
export function readPinsSection(place: Place, sessionId?: string): Section {
  const read = (path: string): Section => readSection('pins', path, DEFAULT_FILE_CAP);
  const shared = read(projectPinsPath(place));
  const own = sessionId ? sessionPinsPaths(place, sessionId).map(read) : [];
  const [first = shared, ...rest] = [shared, ...own].filter(({ text }) => text?.trim());
  if (rest.length === 0) return first;
  return textSection(
    'pins',
    first.path,
    rest.reduce((all, { text = '' }) => withLines(all, text), first.text ?? ''),
  );
}

export const pinsForSummariser = (place: Place, sessionId: string): string =>
  summariserPins(readPinsSection(place, sessionId).text);

export function readSections(place: Place, sessionId?: string): Section[] {
  const paths = memoryPaths(place);
  const cap = place.settings['thresholds.memory_inject_max_bytes'];
  return [
    readPinsSection(place, sessionId),
    ...MEMORY_FILES.map((name) => withoutDeleted(readSection(name, paths[name], cap), place)),
    textSection('guidance', null, GUIDANCE),
    withoutDeleted(readSection('notes', noteIndexPath(place), DEFAULT_FILE_CAP), place),
  ];
}
