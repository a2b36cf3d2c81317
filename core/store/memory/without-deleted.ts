// Memory names records and notes, and the user may delete them, in the app or by hand.
// They are left out when memory is read, so no file is rewritten and an undo brings them back.

import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { recordName } from '../../rules/capture/entry-line';
import { DEFAULT_BUDGET, type Section } from '../../rules/memory/sections';
import { pathIn, type Surroundings } from '../files/home';
import { isOutOfReach, notesDir, recordPathNow } from '../files/notes-folder';
import { appendText } from '../files/write';
import type { Place } from '../projects/projects';

const REF_LINE = /^[-*+] (\d{4}-\d\d-\d\d) (\d\d:\d\d) \[[\w.-]{1,8}\] .*\(ref=([\da-z]{8})\)$\n?/gm;
/** As 0.1.0 wrote them. */
const PATH_LINE =
  /^([-*+] \d{4}-\d\d-\d\d \d\d:\d\d \[[\w.-]{1,8}\] .{0,700} \()((?:[A-Za-z]:)?[\\/].{0,1000}[\\/]records[\\/][^\\/\n]+[\\/][\d-]{15}-[\da-z]{6,8}\.md)(\)$\n?)/gm;
const INDEX_LINE = /^- .*: ((?:[A-Za-z]:)?[\\/].*)$\n?/gm;

/** The path of each record that this home has written for a project. Memory may be shared, and name others' too. */
const writtenPath = ({ home, project }: Place): string => pathIn(home, 'projects', project.id, 'records.txt');

export const noteRecord = (place: Place, path: string): void => appendText(writtenPath(place), `${path}\n`);

/** Finds where a ref's record was written. The list is read only if it is asked. */
function recordFinder(place: Place): (ref: string) => string | undefined {
  let list: string | undefined;
  return (ref) => {
    list ??= existsSync(writtenPath(place)) ? readFileSync(writtenPath(place), 'utf8') : '';
    const at = list.lastIndexOf(`-${ref}.md\n`);
    return at < 0 ? undefined : list.slice(list.lastIndexOf('\n', at) + 1, list.indexOf('\n', at));
  };
}

/** Where the records that some entries name were written. */
export function recordsNamedIn(entries: string, place: Place): string[] {
  const find = recordFinder(place);
  return [
    ...[...entries.matchAll(PATH_LINE)].flatMap(([, , writtenAt]) => writtenAt ?? []),
    ...[...entries.matchAll(REF_LINE)].flatMap(([, , , ref = '']) => find(ref) ?? []),
  ];
}

export const withoutDeletedNotes = (index: string): string =>
  index.replace(INDEX_LINE, (line, path) => (existsSync(path) ? line : ''));

function withoutDeletedRefs(entries: string, place: Place): string {
  if (!entries.includes('(ref=')) return entries;
  const [folder, find] = [join(notesDir(place), 'records', place.project.id), recordFinder(place)];
  return entries.replace(REF_LINE, (line, date, time, ref) => {
    const writtenAt = !existsSync(folder + sep + recordName(date, time, ref)) && find(ref);
    return !writtenAt || existsSync(recordPathNow(place, writtenAt)) || isOutOfReach(place, writtenAt) ? line : '';
  });
}

const withoutDeletedPaths = (entries: string, where: Surroundings): string =>
  entries.replace(PATH_LINE, (line, before, writtenAt, after) => {
    const path = recordPathNow(where, writtenAt);
    if (existsSync(path)) return before + path + after;
    if (isOutOfReach(where, writtenAt)) return line;
    // Memory may be shared through a repository. The record of another home's project was never here to delete.
    return existsSync(pathIn(where.home, 'projects', basename(dirname(path)))) ? '' : line;
  });

export function withoutDeleted(section: Section, place: Place): Section {
  const budget = place.settings['thresholds.session_start_max_bytes'] || Number.POSITIVE_INFINITY;
  // A hook has no time to check a file that is far too large to be given.
  if (!section.text || section.bytes > 2 * Math.max(budget, DEFAULT_BUDGET)) return section;
  const text =
    section.name === 'notes'
      ? withoutDeletedNotes(section.text)
      : withoutDeletedRefs(withoutDeletedPaths(section.text, place), place);
  return text === section.text ? section : { ...section, text, bytes: Buffer.byteLength(text) };
}
