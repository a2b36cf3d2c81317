import type { Because, Words } from './words';

export interface SettingFacts {
  'setting-invalid': { key: string; variable?: string; expects: string; using: unknown };
  'setting-repeated': { key: string };
  'setting-unknown': { key: string };
  'settings-unreadable': Because & { hasLastGood: boolean };
  'value-invalid': { expects: string };
  'setting-overridden': { variable: string };
  'sidecar-path-ignored': { variable: string };
}

export const SETTING_WORDS: Words<SettingFacts> = {
  'setting-invalid': ({ key, variable, expects, using }) =>
    `${variable ? `${variable} (${key})` : `${key} in config.json`} must be ${expects}. Using ${JSON.stringify(using)} instead.`,
  'setting-repeated': ({ key }) => `${key} is in config.json twice. Using the later one.`,
  'setting-unknown': ({ key }) => `${key} in config.json is not a setting.`,
  'settings-unreadable': ({ cause, hasLastGood }, explain) =>
    `${explain(cause)} ${hasLastGood ? 'The last settings that could be read are in use, with drafting off.' : 'Default settings are in use.'}`,
  'value-invalid': ({ expects }) => `Enter ${expects}.`,
  'setting-overridden': ({ variable }) => `${variable} sets this value. Unset it to change the value here.`,
  'sidecar-path-ignored': ({ variable }) => `${variable} is ignored: it must name a .json file.`,
};
