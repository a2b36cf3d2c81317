// Where a project's memory lives, and reading it.
import { join, resolve } from 'node:path';
import type { Surroundings } from '../../agents/common/agent';
import { oneLine } from '../../rules/format';
import { GUIDANCE } from '../../rules/memory/for-model';
import {
  DEFAULT_FILE_CAP,
  MEMORY_FILES,
  type MemoryFile,
  type Section,
  type SectionName,
} from '../../rules/memory/sections';
import type { Project } from '../../rules/sessions/session';
import { causeOf } from '../../rules/values';
import { normalizeText, withLines } from '../files/document';
import { expandPath, pathIn } from '../files/home';
import { listFolder, readText, statIfExists } from '../files/read';
import { projectOf } from '../projects/identify';

/** One project, and the surroundings to find its files in. */
export interface Place extends Surroundings {
  project: Project;
}

export const placeOf = ({ home, env, settings }: Surroundings, project: Project): Place => ({
  home,
  env,
  settings,
  project,
});

/** Held by whoever writes to a project's memory. */
export const memoryLock = ({ project }: Place): string => `memory-${project.id}`;

/** The key of `memory.dirs` that names this project, however its path was typed. */
export const memoryDirKey = ({ settings, env, project }: Place): string | undefined =>
  Object.keys(settings['memory.dirs']).find((key) => projectOf(expandPath(key, env)).root === project.root);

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
    bytes = statIfExists(path)?.size ?? 0;
    // CRLF can at most double a file, and the cap is on its text.
    if (bytes > cap * 2 + 4096) return { name, path, bytes };
    return textSection(name, path, bytes === 0 ? '' : normalizeText(readText(path) ?? ''));
  } catch (error) {
    const cause = causeOf(error)
      .replace(path, '')
      .replace(/^:| is /, '');
    return { name, path, bytes, fault: oneLine(cause.replace(/[^ -~]/g, '?'), 50) };
  }
}

/** The note index without its paths, in whole lines. */
export function noteTitles(place: Place, maxBytes: number): string {
  const titles = (readText(noteIndexPath(place)) ?? '')
    .split('\n')
    .map((line) => line.slice(0, Math.max(0, line.lastIndexOf(': '))));
  return titles.reduce(
    (text, title) => (title && Buffer.byteLength(text + title) < maxBytes ? `${text}${title}\n` : text),
    '',
  );
}

/** A session's pins or, without one, the project's. */
export const pinsPath = (place: Place, sessionId?: string): string =>
  sessionId
    ? pathIn(place.home, 'projects', place.project.id, 'pins', `${sessionId}.md`)
    : join(memoryDir(place), 'pins.md');

/** The project's pins, then the session's. */
export function readPinsSection(place: Place, sessionId?: string): Section {
  const read = (id?: string): Section => readSection('pins', pinsPath(place, id), DEFAULT_FILE_CAP);
  const [shared, own] = [read(), sessionId ? read(sessionId) : undefined];
  if (!own?.text?.trim()) return shared;
  return shared.text?.trim() ? textSection('pins', shared.path, withLines(shared.text, own.text)) : own;
}

export function pinsForSummariser(place: Place, sessionId: string): string {
  const pins = readPinsSection(place, sessionId).text?.trim();
  return pins ? `The user has pinned the following. Keep each line in the summary, word for word:\n${pins}` : '';
}

export function readSections(place: Place, sessionId?: string): Section[] {
  const paths = memoryPaths(place);
  const cap = place.settings['thresholds.memory_inject_max_bytes'];
  return [
    readPinsSection(place, sessionId),
    ...MEMORY_FILES.map((name) => readSection(name, paths[name], cap)),
    textSection('guidance', null, GUIDANCE),
    readSection('notes', noteIndexPath(place), DEFAULT_FILE_CAP),
  ];
}
