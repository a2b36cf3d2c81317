// Markdown that a person may be editing at the same time.
import { Failed } from '../../rules/failures/failed';
import { hashOf } from '../../rules/hash';
import { readText } from './read';
import { writeAtomic } from './write';

export interface Document {
  /** With LF line ends and no BOM, however it is saved. Empty if there is no file. */
  text: string;
  revision: string;
}

export const normalizeText = (text: string): string => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

const readSource = (path: string): string => readText(path, { keepBom: true }) ?? '';

export function readDocument(path: string): Document {
  const source = readSource(path);
  return { text: normalizeText(source), revision: hashOf(source) };
}

/** With the line ends and the BOM that `source` has. */
export const styledLike = (source: string, text: string): string =>
  (source.startsWith('\uFEFF') ? '\uFEFF' : '') +
  (source.includes('\r\n') ? normalizeText(text).replaceAll('\n', '\r\n') : normalizeText(text));

/**
 * Saves in the file's own style, unless it has changed since `revision` was read.
 * It is for changes that lose no text. Any other goes through `replaceText`, which keeps the old version.
 */
export function saveDocument(path: string, text: string, revision: string): void {
  writeAtomic(path, styledLike(readSource(path), text), {
    durable: true,
    beforeReplacing() {
      if (hashOf(readSource(path)) !== revision) throw new Failed({ code: 'edited-meanwhile', path });
    },
  });
}

/** Adds whole lines at the end. */
export const withLines = (text: string, lines: string): string =>
  `${text}${text === '' || text.endsWith('\n') ? '' : '\n'}${lines}${lines.endsWith('\n') ? '' : '\n'}`;
