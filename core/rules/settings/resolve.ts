import type { Failure } from '../failures/failure';
import { type Environment, isObject, type Json } from '../values';
import { DEFAULTS, SETTING_KEYS, type SettingKey, type Settings, settingOf } from './schema';

export interface ResolvedSettings {
  values: Settings;
  /** The variable that overrides each key, where one does. */
  overrides: Partial<Record<SettingKey, string>>;
  warnings: Failure[];
}

interface Stored {
  /** Lower case and dotted, however the file spells and nests it. */
  key: string;
  keyPath: string[];
  raw: unknown;
}

const isKey = (key: string): key is SettingKey => (SETTING_KEYS as string[]).includes(key);

export function storedValues(config: Json, parents: string[] = []): Stored[] {
  return Object.entries(config).flatMap(([name, raw]) => {
    const keyPath = [...parents, name];
    const key = keyPath.map((part) => part.trim().toLowerCase()).join('.');
    return isObject(raw) && !isKey(key) ? storedValues(raw, keyPath) : [{ key, keyPath, raw }];
  });
}

/** Defaults, then the file, then the environment. A malformed value is passed over with a warning. */
export function resolveSettings(config: Json, env: Environment): ResolvedSettings {
  const resolved: ResolvedSettings = { values: { ...DEFAULTS }, overrides: {}, warnings: [] };
  const apply = (key: SettingKey, raw: unknown, variable?: string): boolean => {
    const { kind } = settingOf(key);
    const value = kind.parse(raw);
    if (value !== undefined) Object.assign(resolved.values, { [key]: value });
    else
      resolved.warnings.push({
        code: 'setting-invalid',
        key,
        variable,
        expects: kind.expects,
        using: resolved.values[key],
      });
    return value !== undefined;
  };

  const seen = new Set<string>();
  for (const { key, raw } of storedValues(config)) {
    if (seen.has(key)) resolved.warnings.push({ code: 'setting-repeated', key });
    seen.add(key);
    if (isKey(key)) apply(key, raw);
    else if (key !== 'version' && key !== '$schema') resolved.warnings.push({ code: 'setting-unknown', key });
  }
  for (const key of SETTING_KEYS) {
    const { variable } = settingOf(key);
    if (variable && env[variable]?.trim() && apply(key, env[variable], variable)) {
      resolved.overrides[key] = variable;
    }
  }
  return resolved;
}
