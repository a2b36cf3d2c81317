// Tidemark's keys in Claude Code's settings.json. Nothing else in that file is ever touched.

import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import type { StatusLineOwner } from '../../rules/api/snapshot';
import { Failed } from '../../rules/failures/failed';
import type { Failure } from '../../rules/failures/failure';
import { asObject, isObject, type Json, parseObject } from '../../rules/values';
import type { Changes } from '../../store/files/changes';
import { editJson, parseUserJson } from '../../store/files/json-edit';
import { statIfExists } from '../../store/files/read';
import { amend, Restorable, readSource, restore } from '../common/user-file';
import { marketplaceDir, PLUGIN_ID } from './folders';
import { marketplaceListPath, pluginListPath } from './plugin-lists';
import { type OwnStatusLine, ownStatusLine } from './status-line';

const MARKETPLACE = ['extraKnownMarketplaces', 'tidemark'] as const;
const PLUGIN = ['enabledPlugins', PLUGIN_ID] as const;

export const SettingsUndo = v.object({
  ...Restorable.entries,
  /** It was connected only for being on the user's list of folders. */
  isListed: v.optional(v.boolean()),
});
export type SettingsUndo = v.InferOutput<typeof SettingsUndo>;

export const settingsPath = (configDir: string): string => join(configDir, 'settings.json');

/** A file that has nothing of Tidemark's need not even parse. */
const mentionsUs = (path: string): boolean => readSource(path)?.includes('tidemark') ?? false;

const readSettings = (configDir: string): Json =>
  parseUserJson(settingsPath(configDir), readSource(settingsPath(configDir)) ?? '');

const valueAt = (settings: Json, keyPath: readonly string[]): unknown =>
  keyPath.reduce<unknown>((parent, key) => asObject(parent)[key], settings);

const ownStatusLineIn = ({ statusLine }: Json): OwnStatusLine | undefined =>
  ownStatusLine(String(asObject(statusLine).command), process.platform);

export function statusLineOwner(configDir: string): StatusLineOwner {
  const settings = readSettings(configDir);
  if (!settings.statusLine) return 'nobody';
  return ownStatusLineIn(settings) ? 'tidemark' : 'user';
}

export interface Wanted {
  home: string;
  statusLineCommand: string;
  addsStatusLine?: boolean;
  changes: Changes;
}

type KeyEdit = [keyPath: readonly string[], value: unknown];

function setKeys(configDir: string, edits: KeyEdit[], { home, changes }: Wanted, undo: SettingsUndo): SettingsUndo {
  const path = settingsPath(configDir);
  const original = readSource(path);
  const settings = parseUserJson(path, original ?? '');
  for (const [group] of [MARKETPLACE, PLUGIN]) {
    if (group in settings && !isObject(settings[group])) throw new Failed({ code: 'not-an-object', path, key: group });
  }
  const changed = edits.filter(([keyPath, value]) => !isDeepStrictEqual(valueAt(settings, keyPath), value));
  if (changed.length === 0) return undo;
  const text = changed.reduce((edited, [keyPath, value]) => editJson(edited, [...keyPath], value), original ?? '');
  const hadOurs =
    statusLineOwner(configDir) === 'tidemark' ||
    [MARKETPLACE, PLUGIN].some((keyPath) => valueAt(settings, keyPath) !== undefined);
  return amend(home, { path, original, text, hadOurs, backupName: 'claude-settings.json' }, changes, undo);
}

export function register(configDir: string, wanted: Wanted, undo: SettingsUndo = {}): SettingsUndo {
  const owner = statusLineOwner(configDir);
  const edits: KeyEdit[] = [
    [MARKETPLACE, { source: { source: 'directory', path: marketplaceDir(wanted.home) } }],
    [PLUGIN, true],
  ];
  if (owner === 'tidemark') edits.push([['statusLine', 'command'], wanted.statusLineCommand]);
  if (owner === 'nobody' && wanted.addsStatusLine)
    edits.push([['statusLine'], { type: 'command', command: wanted.statusLineCommand }]);
  return setKeys(configDir, edits, wanted, undo);
}

/** Only one that has stopped working, as when the Node that it names is gone. */
export function mendStatusLine(configDir: string, wanted: Wanted, undo: SettingsUndo): SettingsUndo {
  try {
    const own = ownStatusLineIn(readSettings(configDir));
    if (!own || (own.suitsSystem && statIfExists(own.program))) return undo;
  } catch {
    // `checkRegistration` reports a file that cannot be read.
    return undo;
  }
  return setKeys(configDir, [[['statusLine', 'command'], wanted.statusLineCommand]], wanted, undo);
}

function removeKeys(
  path: string,
  keyPaths: readonly (readonly string[])[],
  changes: Changes,
  dropsEmptyGroups = false,
): void {
  if (!mentionsUs(path)) return;
  let text = readSource(path) ?? '';
  const stored = parseUserJson(path, text);
  for (const keyPath of keyPaths) {
    const group = asObject(valueAt(stored, keyPath.slice(0, -1)));
    if (!((keyPath.at(-1) ?? '') in group)) continue;
    const isLast = dropsEmptyGroups && keyPath.length > 1 && Object.keys(group).length === 1;
    text = editJson(text, keyPath.slice(0, isLast ? -1 : undefined), undefined);
  }
  changes.put(path, text);
}

export function unregister(configDir: string, changes: Changes, undo?: SettingsUndo): void {
  const path = settingsPath(configDir);
  if (!restore(path, changes, undo) && mentionsUs(path)) {
    const statusLine = statusLineOwner(configDir) === 'tidemark' ? [['statusLine']] : [];
    removeKeys(path, [MARKETPLACE, PLUGIN, ...statusLine], changes, true);
  }
  removeKeys(marketplaceListPath(configDir), [[MARKETPLACE[1]]], changes);
  removeKeys(pluginListPath(configDir), [['plugins', PLUGIN[1]]], changes);
}

/** A project's own settings come before the user's. */
export function checkProject(root: string): Failure | undefined {
  for (const name of ['settings.local.json', 'settings.json']) {
    const path = join(root, '.claude', name);
    const { disableAllHooks } = parseObject(readSource(path) ?? '') ?? {};
    if (disableAllHooks !== undefined)
      return disableAllHooks ? { code: 'hooks-off', key: 'disableAllHooks', path } : undefined;
  }
  return undefined;
}

export function checkRegistration(configDir: string): Failure | undefined {
  const path = settingsPath(configDir);
  const settings = readSettings(configDir);
  if (settings.disableAllHooks === true) return { code: 'hooks-off', key: 'disableAllHooks', path };
  const isRegistered = [MARKETPLACE, PLUGIN].every((keyPath) => valueAt(settings, keyPath));
  if (!isRegistered) return { code: 'not-enabled', path };
  const program = ownStatusLineIn(settings)?.program;
  return program && !statIfExists(program) ? { code: 'runtime-gone', path: program } : undefined;
}
