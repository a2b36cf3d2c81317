import { localTime } from '../time';
import type { At, Because, Words } from './words';

export const SYSTEM_ERRORS = ['ENOSPC', 'EDQUOT', 'EROFS', 'EACCES', 'EPERM', 'EISDIR', 'ENOTDIR', 'ENOENT'] as const;

export interface FileFacts {
  system: { errno: (typeof SYSTEM_ERRORS)[number]; path?: string };
  'about-file': At & Because;
  'not-utf8': At;
  'not-a-file': At;
  'file-too-large': At & { bytes: number; limit: number };
  'bad-json': At & { syntax: string; line?: number };
  'not-an-object': At & { key?: string };
  'newer-format': At;
  'state-damaged': At & { keptAs?: string };
  'edited-meanwhile': At;
  'lock-held': { lock: string };
  'home-unwritable': Because;
  'build-missing': At;
  'not-started': { command: string };
  'background-failed': Because & { at: number };
}

export const SYSTEM_CAUSES: Record<FileFacts['system']['errno'], string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the file system is read-only',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EISDIR: 'it is a folder, not a file',
  ENOTDIR: 'part of the path is not a folder',
  ENOENT: 'it does not exist',
};
export const NOT_UTF8 = 'not UTF-8 text; save it as UTF-8';
export const NOT_A_FILE = 'not a regular file';

export const FILE_WORDS: Words<FileFacts> = {
  system: ({ errno, path }) => (path ? `${path}: ${SYSTEM_CAUSES[errno]}` : SYSTEM_CAUSES[errno]),
  'about-file': ({ path, cause }, explain) => `${path}: ${explain(cause)}`,
  'not-utf8': ({ path }) => `${path} is ${NOT_UTF8}`,
  'not-a-file': ({ path }) => `${path} is ${NOT_A_FILE}`,
  'file-too-large': ({ path, bytes, limit }) => `${path} has ${bytes} bytes, over the limit of ${limit}`,
  'bad-json': ({ path, syntax, line }) =>
    `${path} is not valid JSON: ${syntax}${line ? ` on line ${line}` : ''}. Nothing was changed.`,
  'not-an-object': ({ path, key }) =>
    `${key ? `"${key}" in ${path} must be an` : `${path} must hold a JSON`} object. Nothing was changed.`,
  'newer-format': ({ path }) => `${path} was written by a newer Tidemark and is left alone. Update Tidemark.`,
  'state-damaged': ({ path, keptAs }) =>
    keptAs
      ? `${path} was damaged. It is kept as ${keptAs}, and a new one has been started.`
      : `${path} is damaged, so what it held is forgotten.`,
  'edited-meanwhile': ({ path }) => `${path} has changed on disk meanwhile.`,
  'lock-held': ({ lock }) => `Another Tidemark process is holding the ${lock} lock. Try again.`,
  'home-unwritable': ({ cause }, explain) => `Tidemark cannot save anything until this is fixed. ${explain(cause)}`,
  'build-missing': ({ path }) => `${path} is missing. Build Tidemark with "npm run build", or install it again.`,
  'not-started': ({ command }) => `${command} could not be started`,
  'background-failed': ({ at, cause }, explain) =>
    `Work in the background failed at ${localTime(at)}: ${explain(cause)}`,
};
