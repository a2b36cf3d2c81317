// The notes folder: notes/<project>, docs/<project>, docs/<project>/adr and records/<project>.

import { closeSync, type Dirent, openSync, readdirSync, readSync } from 'node:fs';
import { basename, join } from 'node:path';
import { failureOf } from '../../rules/failures/failed';
import { oneLine } from '../../rules/format';
import { NOTE_TYPES, type Note, type NoteType } from '../../rules/notes/note';
import { asText } from '../../rules/values';
import { normalizeText } from '../files/document';
import type { Surroundings } from '../files/home';
import { expandPath, pathIn } from '../files/home';
import { decodeText, statIfExists } from '../files/read';
import { splitFrontMatter } from './front-matter';

export const SHELVES = ['notes', 'docs', 'records'] as const;
const MAX_READ_BYTES = 1_000_000;

export const notesDir = ({ home, env, settings }: Surroundings): string =>
  settings['notes.dir'] ? expandPath(settings['notes.dir'], env) : pathIn(home, 'library');

export type NoteFile = Pick<Note, 'id' | 'path' | 'modifiedAt'> & { size: number };

/** The Markdown files under one folder of the library, such as `docs/<project>`. */
export function listNoteFiles(dir: string, inside: string): NoteFile[] {
  const entries: Dirent[] = statIfExists(join(dir, inside))?.isDirectory()
    ? readdirSync(join(dir, inside), { withFileTypes: true })
    : [];
  return entries.flatMap((entry) => {
    const id = `${inside}/${entry.name}`;
    if (entry.name.startsWith('.')) return [];
    if (entry.isDirectory()) return listNoteFiles(dir, id);
    const path = join(dir, id);
    const stats = /\.md$/i.test(id) ? statIfExists(path) : undefined;
    return stats?.isFile() ? { id, path, modifiedAt: stats.mtimeMs, size: stats.size } : [];
  });
}

export const newestFirst = (a: { modifiedAt: number }, b: { modifiedAt: number }): number =>
  b.modifiedAt - a.modifiedAt;

function readHead({ path, size }: NoteFile): string {
  const bytes = Buffer.allocUnsafe(Math.min(size, MAX_READ_BYTES));
  const file = openSync(path, 'r');
  try {
    return normalizeText(
      decodeText(bytes.subarray(0, readSync(file, bytes)), path, { isPartial: size > MAX_READ_BYTES }),
    );
  } finally {
    closeSync(file);
  }
}

function typeByPlace(id: string): NoteType {
  if (id.startsWith('docs/')) return /\/adr\//i.test(id) ? 'adr' : 'doc';
  return id.startsWith('records/') ? 'record' : 'note';
}

/** Never throws: a note that cannot be read is still listed, with the cause. */
export function readNote(file: NoteFile): { note: Note; body: string } {
  let parts: ReturnType<typeof splitFrontMatter>;
  try {
    parts = splitFrontMatter(readHead(file));
  } catch (error) {
    parts = { fields: {}, body: '', failure: failureOf(error) };
  }
  const { fields, failure } = parts;
  const { id, path, modifiedAt } = file;
  const [, project, name] = id.split('/');
  const heading = /^\s*#[^\S\n]+(.+)\n?/.exec(parts.body);
  const tags = Array.isArray(fields.tags) ? fields.tags : String(fields.tags ?? '').split(',');
  const note: Note = {
    id,
    path,
    modifiedAt,
    title: oneLine(heading?.[1] ?? asText(fields.title) ?? basename(path).slice(0, -3)),
    type: NOTE_TYPES.find((type) => type === asText(fields.type)?.toLowerCase()) ?? typeByPlace(id),
    project: name && project,
    date: asText(fields.date),
    tags: tags.map((tag) => oneLine(String(tag), 40)).filter(Boolean),
    session: asText(fields.session),
    failure: failure ?? (file.size > MAX_READ_BYTES ? { code: 'note-cut-short' } : undefined),
  };
  return {
    note,
    body: parts.body
      .slice(heading?.[0].length)
      .replace(/^<!-- capture \w+ -->$/gm, '')
      .trim(),
  };
}

/** A project's latest notes and docs, without the records. */
export function recentNotes(
  dir: string,
  project: { id: string; name: string; formerNames?: string[] },
  count: number,
): Note[] {
  const folders = [project.id, project.name, ...(project.formerNames ?? [])].flatMap((name) => [
    `notes/${name}`,
    `docs/${name}`,
  ]);
  return folders
    .flatMap((folder) => listNoteFiles(dir, folder))
    .sort(newestFirst)
    .slice(0, count)
    .map((file) => readNote(file).note);
}
