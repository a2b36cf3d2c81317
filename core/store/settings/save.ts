import { Failed } from '../../rules/failures/failed';
import { type ResolvedSettings, storedValues } from '../../rules/settings/resolve';
import { parseTyped, type SettingKey } from '../../rules/settings/schema';
import type { Environment } from '../../rules/values';
import { writeIfChanged } from '../files/copy';
import { pathIn } from '../files/home';
import { editJson, parseUserJson } from '../files/json-edit';
import { withLock } from '../files/lock';
import { readText } from '../files/read';
import { writeAtomic } from '../files/write';
import { type ConfigParser, lastGoodPath, loadSettings, parseConfig } from './load';

const parseNamingLine: ConfigParser = (path, text) => {
  parseUserJson(path, text, { allowsComments: false });
  return parseConfig(path, text);
};

/** Also keeps a copy, for use if the file is ever saved with a mistake. */
export const readSettings = (home: string, env: Environment): ResolvedSettings =>
  loadSettings(home, env, (path, text) => {
    const config = parseNamingLine(path, text);
    try {
      if (text) writeIfChanged(lastGoodPath(home), text);
    } catch {
      // The copy is only a precaution.
    }
    return config;
  });

/** Changes one key in place. A file that does not parse is left alone. */
export function saveSetting(home: string, key: SettingKey, raw: unknown): void {
  const parsed = parseTyped(key, raw);
  if ('failure' in parsed) throw new Failed(parsed.failure);
  const path = pathIn(home, 'config');
  withLock(home, 'config', () => {
    const text = readText(path, { keepBom: true }) ?? '{\n  "version": 1\n}\n';
    const stored = storedValues(parseNamingLine(path, text)).findLast((entry) => entry.key === key);
    writeAtomic(path, editJson(text, stored?.keyPath ?? key.split('.'), parsed.value), { durable: true });
  });
}
