// Memory names records and notes by their paths, and the user may delete them, in the app or by hand.
// They are left out when memory is read, so no file is rewritten and an undo brings them back.

import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { DEFAULT_BUDGET, type Section } from '../../rules/memory/sections';
import { pathIn, type Surroundings } from '../files/home';
import { isOutOfReach, recordPathNow } from '../files/notes-folder';

const CAPTURE_LINE =
  /^([-*+] \d{4}-\d\d-\d\d \d\d:\d\d \[[\w.-]{1,8}\] .{0,300} \()((?:[A-Z]:)?[\\/].{0,1000}[\\/]records[\\/][^\\/\n]+[\\/][\d-]{15}-[\da-f]{6}\.md)(\)$\n?)/gm;
const INDEX_LINE = /^- .*: ((?:[A-Z]:)?[\\/].*)$\n?/gm;

/** Where the records that some entries name were written. */
export const recordsNamedIn = (entries: string): string[] =>
  [...entries.matchAll(CAPTURE_LINE)].flatMap(([, , writtenAt]) => writtenAt ?? []);

export const withoutDeletedNotes = (index: string): string =>
  index.replace(INDEX_LINE, (line, path) => (existsSync(path) ? line : ''));

const withoutDeletedRecords = (entries: string, where: Surroundings): string =>
  entries.replace(CAPTURE_LINE, (line, before, writtenAt, after) => {
    const path = recordPathNow(where, writtenAt);
    if (existsSync(path)) return before + path + after;
    if (isOutOfReach(where, writtenAt)) return line;
    // Memory may be shared through a repository. The record of another home's project was never here to delete.
    return existsSync(pathIn(where.home, 'projects', basename(dirname(path)))) ? '' : line;
  });

export function withoutDeleted(section: Section, where: Surroundings): Section {
  const budget = where.settings['thresholds.session_start_max_bytes'] || Number.POSITIVE_INFINITY;
  // A hook has no time to check a file that is far too large to be given.
  if (!section.text || section.bytes > 2 * Math.max(budget, DEFAULT_BUDGET)) return section;
  const text =
    section.name === 'notes' ? withoutDeletedNotes(section.text) : withoutDeletedRecords(section.text, where);
  return text === section.text ? section : { ...section, text, bytes: Buffer.byteLength(text) };
}
