import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/unit';
import { explainFailure } from '../../rules/failures/explain';
import { resolveSettings } from '../../rules/settings/resolve';
import { DEFAULTS, parseTyped, SETTING_KEYS, settingOf } from '../../rules/settings/schema';
import { readSettings, saveSetting } from './save';

test.each([
  ['nudge.token_threshold', '400k', 400_000],
  ['nudge.token_threshold', ' 1.1 M ', 1_100_000],
  ['nudge.token_threshold', '250,000', 250_000],
  ['nudge.token_threshold', 'AUTO', 'auto'],
  ['nudge.idle_ms', '30 min', 1_800_000],
  ['nudge.idle_ms', '1h 30M', 5_400_000],
  ['nudge.percent_of_auto_compact', '65%', 65],
  ['nudge.quiet_hours', '22 – 8:30', '22:00-08:30'],
])('%s reads %j as typed', (key, text, value) => {
  expect(parseTyped(key, text)).toEqual({ value });
});

test.each([
  ['nudge.token_threshold', '400.000'],
  ['nudge.token_threshold', '1,5k'],
  ['nudge.token_threshold', '-5'],
  ['nudge.idle_ms', '30'],
  ['nudge.idle_ms', '3 weeks'],
  ['nudge.cooldown_ms', '59 s'],
  ['nudge.quiet_hours', '25:00-08:00'],
])('%s refuses %j', (key, text) => {
  expect(parseTyped(key, text)).toEqual({ failure: { code: 'value-invalid', expects: settingOf(key).kind.expects } });
});

test.each(SETTING_KEYS)('the default of %s is valid', (key) => {
  expect(settingOf(key).kind.parse(DEFAULTS[key])).toEqual(DEFAULTS[key]);
});

test('a malformed value warns by name and falls back, and the others stand', () => {
  const { values, warnings } = resolveSettings({ nudge: { idle_ms: 'soon', cooldown_ms: 90_000, typo: 1 } }, {});
  expect(values).toEqual({ ...DEFAULTS, 'nudge.cooldown_ms': 90_000 });
  expect(warnings.map(explainFailure)).toEqual([
    expect.stringContaining('nudge.idle_ms'),
    expect.stringContaining('nudge.typo'),
  ]);
});

test('the environment overrides the file, unless it is malformed', () => {
  const env = { LARK_SESSION_NUDGE_IDLE_MS: '5000', LARK_SESSION_NUDGE_TOKEN_THRESHOLD: 'lots' };
  const { values, overrides } = resolveSettings({ nudge: { idle_ms: 1, token_threshold: 7 } }, env);
  expect(values).toMatchObject({ 'nudge.idle_ms': 5000, 'nudge.token_threshold': 7 });
  expect(overrides).toEqual({ 'nudge.idle_ms': 'LARK_SESSION_NUDGE_IDLE_MS' });
});

test('a file with a BOM, CRLF and other letter case is read, and edited in its own style', () => {
  const box = sandbox();
  const text = '\uFEFF{\r\n\r\n\t"Nudge": {\r\n\t\t"IDLE_MS": 5000\r\n\t}\r\n}\r\n';
  const path = box.configure(text);
  expect(readSettings(box.home, {})).toMatchObject({ values: { 'nudge.idle_ms': 5000 }, warnings: [] });
  saveSetting(box.home, 'nudge.idle_ms', '7 s');
  expect(box.read(path)).toBe(text.replace('5000', '7000'));
});

test.each([
  ['{\n "nudge": {},\n}', /trailing comma on line 2/],
  ['{\n// mine\n}', /comment.* on line 2/],
  ['{"version": 2}', /newer Tidemark/],
  [Buffer.from('\uFEFF{}', 'utf16le'), /not UTF-8/],
])('an unreadable file is reported and left alone (%#)', (content, cause) => {
  const box = sandbox();
  box.configure(content);
  const { values, warnings } = readSettings(box.home, {});
  expect([values, warnings.map(explainFailure)]).toEqual([DEFAULTS, [expect.stringMatching(cause)]]);
  expect(() => saveSetting(box.home, 'nudge.enabled', false)).toThrow(cause);
  expect(box.read(join(box.home, 'config.json'))).toBe(content.toString());
});
