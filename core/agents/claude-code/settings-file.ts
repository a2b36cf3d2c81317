// Tidemark's keys in Claude Code's settings.json. Nothing else in that file is ever touched.

import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import type { StatusLineOwner } from '../../rules/api/snapshot';
import { Failed } from '../../rules/failures/failed';
import type { Failure } from '../../rules/failures/failure';
import { hashOf } from '../../rules/hash';
import { localDate } from '../../rules/time';
import { asObject, isObject, type Json } from '../../rules/values';
import { pathIn } from '../../store/files/home';
import { editJson, parseUserJson } from '../../store/files/json-edit';
import { readText } from '../../store/files/read';
import { removeFile, uniqueSuffix, writeAtomic } from '../../store/files/write';
import { marketplaceDir } from './folders';
import { marketplaceListPath, pluginListPath } from './plugin-lists';

const MARKETPLACE = ['extraKnownMarketplaces', 'tidemark'] as const;
const PLUGIN = ['enabledPlugins', 'tidemark@tidemark'] as const;
const OUR_STATUS_LINE = /^'[^|;&]*statusline\.cjs' 'statusline' '[^|;&]*'$/;

/** If the file still hashes to `installed`, putting back `backup` (or, without one, removing it) is an exact undo. */
export const SettingsUndo = v.object({ installed: v.optional(v.string()), backup: v.optional(v.string()) });
export type SettingsUndo = v.InferOutput<typeof SettingsUndo>;

export const settingsPath = (configDir: string): string => join(configDir, 'settings.json');

const readSource = (path: string): string | undefined => readText(path, { keepBom: true });

const readSettings = (configDir: string): Json =>
  parseUserJson(settingsPath(configDir), readSource(settingsPath(configDir)) ?? '');

const valueAt = (settings: Json, keyPath: readonly string[]): unknown =>
  keyPath.reduce<unknown>((parent, key) => asObject(parent)[key], settings);

export function statusLineOwner(configDir: string): StatusLineOwner {
  const { statusLine } = readSettings(configDir);
  if (!statusLine) return 'nobody';
  // Anchored, so that a user's pipeline that includes our script counts as theirs.
  return OUR_STATUS_LINE.test(String(asObject(statusLine).command)) ? 'tidemark' : 'user';
}

interface Wanted {
  home: string;
  statusLineCommand: string;
  addsStatusLine?: boolean;
}

/** Works out the edit without making it, so that one bad file stops the install before any is changed. */
export function planRegistration(configDir: string, wanted: Wanted, undo: SettingsUndo = {}): () => SettingsUndo {
  const path = settingsPath(configDir);
  const original = readSource(path);
  const settings = parseUserJson(path, original ?? '');
  const owner = statusLineOwner(configDir);
  const edits: [readonly string[], unknown][] = [
    [MARKETPLACE, { source: { source: 'directory', path: marketplaceDir(wanted.home) } }],
    [PLUGIN, true],
  ];
  if (owner === 'tidemark') edits.push([['statusLine', 'command'], wanted.statusLineCommand]);
  if (owner === 'nobody' && wanted.addsStatusLine)
    edits.push([['statusLine'], { type: 'command', command: wanted.statusLineCommand }]);
  for (const [group] of [MARKETPLACE, PLUGIN]) {
    if (group in settings && !isObject(settings[group])) throw new Failed({ code: 'not-an-object', path, key: group });
  }

  const changed = edits.filter(([keyPath, value]) => !isDeepStrictEqual(valueAt(settings, keyPath), value));
  if (changed.length === 0) return () => undo;
  const text = changed.reduce((edited, [keyPath, value]) => editJson(edited, [...keyPath], value), original ?? '');

  return () => {
    const backup = pathIn(wanted.home, 'backups', `claude-settings-${localDate(Date.now())}-${uniqueSuffix()}.json`);
    if (original !== undefined) writeAtomic(backup, original, { durable: true });
    writeAtomic(path, text, { durable: true });
    const installed = hashOf(text);
    if (undo.installed === hashOf(original ?? '')) return { ...undo, installed };
    const hadOurKeys =
      owner === 'tidemark' || [MARKETPLACE, PLUGIN].some((keyPath) => valueAt(settings, keyPath) !== undefined);
    return hadOurKeys ? {} : { installed, backup: original === undefined ? undefined : backup };
  };
}

function removeKeys(path: string, keyPaths: readonly (readonly string[])[], dropsEmptyGroups = false): void {
  const original = readSource(path);
  if (original === undefined) return;
  const stored = parseUserJson(path, original);
  let text = original;
  for (const keyPath of keyPaths) {
    const group = asObject(valueAt(stored, keyPath.slice(0, -1)));
    if (!((keyPath.at(-1) ?? '') in group)) continue;
    const isLast = dropsEmptyGroups && keyPath.length > 1 && Object.keys(group).length === 1;
    text = editJson(text, keyPath.slice(0, isLast ? -1 : undefined), undefined);
  }
  if (text !== original) writeAtomic(path, text, { durable: true });
}

export function unregister(configDir: string, { installed, backup }: SettingsUndo = {}): void {
  const path = settingsPath(configDir);
  const isUntouched = installed === hashOf(readSource(path) ?? '');
  const original = backup && readSource(backup);
  if (isUntouched && !backup) removeFile(path);
  else if (isUntouched && original !== undefined) writeAtomic(path, original, { durable: true });
  else
    removeKeys(
      path,
      [MARKETPLACE, PLUGIN, ...(statusLineOwner(configDir) === 'tidemark' ? [['statusLine']] : [])],
      true,
    );

  removeKeys(marketplaceListPath(configDir), [[MARKETPLACE[1]]]);
  removeKeys(pluginListPath(configDir), [['plugins', PLUGIN[1]]]);
}

export function checkRegistration(configDir: string): Failure | undefined {
  const path = settingsPath(configDir);
  const settings = readSettings(configDir);
  if (settings.disableAllHooks === true) return { code: 'hooks-off', key: 'disableAllHooks', path };
  const isRegistered = [MARKETPLACE, PLUGIN].every((keyPath) => valueAt(settings, keyPath));
  return isRegistered ? undefined : { code: 'not-enabled', path };
}
