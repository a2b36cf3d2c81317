// An agent's file of settings, changed so that it can be put back byte for byte.
import * as v from 'valibot';
import { hashOf } from '../../rules/hash';
import { localDate } from '../../rules/time';
import type { Changes } from '../../store/files/changes';
import { pathIn } from '../../store/files/home';
import { readText } from '../../store/files/read';
import { uniqueSuffix } from '../../store/files/write';

export const Restorable = v.object({
  /** If the file still hashes to this, putting back `backup` (or, without one, removing it) is an exact undo. */
  installed: v.optional(v.string()),
  backup: v.optional(v.string()),
});
export type Restorable = v.InferOutput<typeof Restorable>;

export const readSource = (path: string): string | undefined => readText(path, { keepBom: true });

interface Amendment {
  path: string;
  original: string | undefined;
  text: string;
  /** The original has something of Tidemark's, so it is not what to go back to. */
  hadOurs: boolean;
  /** As in `claude-settings.json`. */
  backupName: string;
}

export function amend(home: string, amendment: Amendment, changes: Changes, undo: Restorable = {}): Restorable {
  const { path, original, text, hadOurs, backupName } = amendment;
  if (text === original) return undo;
  const backup = pathIn(home, 'backups', backupName.replace('.', `-${localDate(Date.now())}-${uniqueSuffix()}.`));
  changes.put(backup, original);
  changes.put(path, text);
  const installed = hashOf(text);
  if (undo.installed === hashOf(original ?? '')) return { ...undo, installed };
  return hadOurs ? {} : { installed, backup: original === undefined ? undefined : backup };
}

/** Returns whether it could. It cannot once anyone else has changed the file. */
export function restore(path: string, changes: Changes, { installed, backup }: Restorable = {}): boolean {
  const original = backup && readSource(backup);
  const isExact = installed === hashOf(readSource(path) ?? '') && (!backup || original !== undefined);
  if (isExact) changes.put(path, original);
  return isExact;
}
