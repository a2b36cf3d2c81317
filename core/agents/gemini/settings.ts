import { join } from 'node:path';
import { asObject, type Json } from '../../rules/values';
import { parseUserJson } from '../../store/files/json-edit';
import { textAt } from '../common/own-files';

export const USUAL_THRESHOLD = 0.5;

export const settingsPath = (folder: string): string => join(folder, 'settings.json');

/** One group of the settings in a `.gemini` folder. A file that does not parse is for Gemini CLI to complain of. */
export function settingsIn(folder: string, group: string): Json {
  try {
    return asObject(parseUserJson(settingsPath(folder), textAt(settingsPath(folder)))[group]);
  } catch {
    return {};
  }
}
