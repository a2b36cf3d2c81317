import { pathIn } from '../files/home';
import { readText } from '../files/read';
import { assertKnownVersion } from '../files/state';
import { causeOf, type Environment, isObject, type Json } from '../values';
import { type ResolvedSettings, resolveSettings } from './resolve';

export type ConfigParser = (path: string, text: string) => Json;

/** Strict JSON. Hooks use it as it is; the app first asks a parser that can name the faulty line. */
export const parseConfig: ConfigParser = (path, text) => {
  let config: unknown;
  try {
    config = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new Error(`${path} is not valid JSON (${causeOf(error)}).`);
  }
  if (!isObject(config)) throw new Error(`${path} must hold a JSON object.`);
  assertKnownVersion(path, config);
  return config;
};

/** Never throws: an unreadable file gives the defaults and a warning. */
export function loadSettings(home: string, env: Environment, parse = parseConfig): ResolvedSettings {
  const path = pathIn(home, 'config');
  try {
    return resolveSettings(parse(path, readText(path) ?? ''), env);
  } catch (error) {
    const resolved = resolveSettings({}, env);
    return { ...resolved, warnings: [`${causeOf(error)} Default settings are in use.`, ...resolved.warnings] };
  }
}
