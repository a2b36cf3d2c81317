import { type ResolvedSettings, resolveSettings } from '../../rules/settings/resolve';
import { causeOf, type Environment, isObject, type Json, parseObject } from '../../rules/values';
import { pathIn } from '../files/home';
import { readText } from '../files/read';
import { assertKnownVersion } from '../files/state';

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

export const lastGoodPath = (home: string): string => pathIn(home, 'cache', 'last-good-config.json');

/** A typo must not move memory to another folder or drop a redaction pattern. Nor may it keep a model running. */
function withoutFile(home: string, env: Environment, cause: string): ResolvedSettings {
  let lastGood: Json | undefined;
  try {
    lastGood = parseObject(readText(lastGoodPath(home)) ?? '');
  } catch {
    // The defaults will have to do.
  }
  const { values, overrides } = resolveSettings(lastGood ?? {}, env);
  const inUse = lastGood
    ? 'The last settings that could be read are in use, with drafting off.'
    : 'Default settings are in use.';
  return { values: { ...values, 'notes.use_model': false }, overrides, warnings: [`${cause} ${inUse}`] };
}

/** Never throws: an unreadable file gives a warning. */
export function loadSettings(home: string, env: Environment, parse = parseConfig): ResolvedSettings {
  const path = pathIn(home, 'config');
  try {
    return resolveSettings(parse(path, readText(path) ?? ''), env);
  } catch (error) {
    return withoutFile(home, env, causeOf(error));
  }
}
