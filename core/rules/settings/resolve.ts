import { type Environment, isObject, type Json } from '../values';
import { DEFAULTS, SETTING_KEYS, type SettingKey, type Settings, settingOf } from './schema';

export interface ResolvedSettings {
  values: Settings;
  /** The variable that overrides each key, where one does. */
  overrides: Partial<Record<SettingKey, string>>;
  warnings: string[];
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
  const apply = (key: SettingKey, raw: unknown, source: string): boolean => {
    const { kind } = settingOf(key);
    const value = kind.parse(raw);
    if (value !== undefined) Object.assign(resolved.values, { [key]: value });
    else
      resolved.warnings.push(
        `${source} must be ${kind.expects}. Using ${JSON.stringify(resolved.values[key])} instead.`,
      );
    return value !== undefined;
  };

  const seen = new Set<string>();
  for (const { key, raw } of storedValues(config)) {
    if (seen.has(key)) resolved.warnings.push(`${key} is in config.json twice. Using the later one.`);
    seen.add(key);
    if (isKey(key)) apply(key, raw, `${key} in config.json`);
    else if (key !== 'version' && key !== '$schema') resolved.warnings.push(`${key} in config.json is not a setting.`);
  }
  for (const key of SETTING_KEYS) {
    const { variable } = settingOf(key);
    if (variable && env[variable]?.trim() && apply(key, env[variable], `${variable} (${key})`)) {
      resolved.overrides[key] = variable;
    }
  }
  return resolved;
}
