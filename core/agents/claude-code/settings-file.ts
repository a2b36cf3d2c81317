// Tidemark's two keys in Claude Code's settings.json. Nothing else in that file is ever touched.
import { join } from 'node:path';
import * as v from 'valibot';
import { pathIn } from '../../files/home';
import { editJson, parseUserJson } from '../../files/json-edit';
import { readText } from '../../files/read';
import { removeFile, uniqueSuffix, writeAtomic } from '../../files/write';
import { hashOf } from '../../hash';
import { localDate } from '../../time';
import { asObject, isObject } from '../../values';
import { marketplaceDir } from './folders';

const MARKETPLACE = ['extraKnownMarketplaces', 'tidemark'] as const;
const PLUGIN = ['enabledPlugins', 'tidemark@tidemark'] as const;

/** If the file still hashes to `installed`, putting back `backup` (or, without one, removing it) is an exact undo. */
export const SettingsUndo = v.object({ installed: v.optional(v.string()), backup: v.optional(v.string()) });
export type SettingsUndo = v.InferOutput<typeof SettingsUndo>;

export const settingsPath = (configDir: string): string => join(configDir, 'settings.json');

const readSource = (path: string): string | undefined => readText(path, { keepBom: true });

/** Works out the edit without making it, so that one bad file stops the install before any is changed. */
export function planRegistration(home: string, configDir: string, undo: SettingsUndo = {}): () => SettingsUndo {
  const path = settingsPath(configDir);
  const original = readSource(path);
  const settings = parseUserJson(path, original ?? '');
  const wanted = [
    [MARKETPLACE, { source: { source: 'directory', path: marketplaceDir(home) } }],
    [PLUGIN, true],
  ] as const;

  let text = original ?? '';
  for (const [[group, key], value] of wanted) {
    if (group in settings && !isObject(settings[group])) {
      throw new Error(`"${group}" in ${path} must be an object. Nothing was changed.`);
    }
    if (JSON.stringify(asObject(settings[group])[key]) !== JSON.stringify(value))
      text = editJson(text, [group, key], value);
  }
  if (text === original) return () => undo;

  return () => {
    const backup = pathIn(home, 'backups', `claude-settings-${localDate(Date.now())}-${uniqueSuffix()}.json`);
    if (original !== undefined) writeAtomic(backup, original, { durable: true });
    writeAtomic(path, text, { durable: true });
    const hadOurKeys = wanted.some(([[group, key]]) => key in asObject(settings[group]));
    return hadOurKeys ? {} : { installed: hashOf(text), backup: original === undefined ? undefined : backup };
  };
}

function removeKeys(path: string, keyPaths: readonly (readonly string[])[], dropsEmptyGroups = false): void {
  const original = readSource(path);
  if (original === undefined) return;
  const stored = parseUserJson(path, original);
  let text = original;
  for (const keyPath of keyPaths) {
    const group = asObject(keyPath.slice(0, -1).reduce<unknown>((parent, key) => asObject(parent)[key], stored));
    if (!((keyPath.at(-1) ?? '') in group)) continue;
    const isLast = dropsEmptyGroups && Object.keys(group).length === 1;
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
  else removeKeys(path, [MARKETPLACE, PLUGIN], true);

  // The client copies what it finds in the settings into lists of its own.
  removeKeys(join(configDir, 'plugins', 'known_marketplaces.json'), [[MARKETPLACE[1]]]);
  removeKeys(join(configDir, 'plugins', 'installed_plugins.json'), [['plugins', PLUGIN[1]]]);
}

export function registrationFault(configDir: string): string | undefined {
  const path = settingsPath(configDir);
  const settings = parseUserJson(path, readSource(path) ?? '');
  if (settings.disableAllHooks === true) return `"disableAllHooks" in ${path} turns Tidemark’s hooks off.`;
  const isRegistered = [MARKETPLACE, PLUGIN].every(([group, key]) => asObject(settings[group])[key]);
  return isRegistered ? undefined : `Tidemark’s plugin is missing from ${path}, or disabled there.`;
}
