import { expect, test } from 'vitest';
import { sandbox, startService } from '../../testing/unit';
import { eventually } from '../../testing/waiting';

function configured(text) {
  const box = sandbox();
  box.configure(text);
  return { box, file: () => box.read(box.home, 'config.json'), config: (...args) => box.cli(['config', ...args]) };
}

test('set and unset keep the file’s style, and a running app follows', async () => {
  const original = '\uFEFF{\r\n\t"version": 1,\r\n\t"Nudge": {\r\n\t\t"enabled": false\r\n\t}\r\n}\r\n';
  const { box, file, config } = configured(original);
  const { service } = await startService(box);
  expect(config('set', 'NUDGE.idle_ms', '45', 'min').stdout).toBe('nudge.idle_ms is now 45 min. It was 30 min.\n');
  config('set', 'lark.when=away');
  expect(file()).toContain('\t\t"enabled": false,\r\n\t\t"idle_ms": 2700000\r\n');
  await eventually(() => expect(service.snapshot().settings.values['lark.when']).toBe('away'));
  expect([config('get', 'nudge.idle_ms').stdout, box.json('config', 'get', 'nudge.idle_ms').value]).toEqual([
    '45 min\n',
    2_700_000,
  ]);
  expect(config().stdout).toMatch(/^\* nudge.idle_ms +45 min +Quiet for$/m);
  for (const key of ['nudge.idle_ms', 'lark.when', 'lark.when']) expect(config('unset', key).status).toBe(0);
  expect(file()).toBe(original);
});

test('unset takes out every spelling of a key, and no other', () => {
  const { file, config } = configured('{"nudge.idle_ms": 5, "nudge": {"idle_ms": 6, "enabled": false, "idle_ms": 7}}');
  config('unset', 'nudge.idle_ms');
  expect(JSON.parse(file())).toEqual({ nudge: { enabled: false } });
});

test('a list is replaced or added to', () => {
  const { box, config } = configured({ compact: { auto_projects: ['not a path', '/a'] } });
  config('set', 'compact.auto_projects', '/a', '/b c', '--add');
  expect(JSON.parse(box.read(box.home, 'config.json')).compact.auto_projects).toEqual(['not a path', '/a', '/b c']);
  expect(box.json('config', 'set', 'compact.auto_projects', '["/d"]').value).toEqual(['/d']);
  expect(box.json('config', 'set', 'compact.auto_projects', '').value).toEqual([]);
  expect(box.json('config', 'set', 'session_start.inject_files', 'now,', 'today').value).toEqual(['now', 'today']);
});

test.each([
  [['set', 'nudge.idle_ms', '45'], 'Enter a time such as 30 min'],
  [['set', 'nudge.enabled'], 'Give nudge.enabled a value: true or false.'],
  [['set', 'idle_ms', '1h'], 'Did you mean nudge.idle_ms?'],
  [['set', 'nudge.enabled', 'off', '--add'], 'not a list'],
  [['nudge.enabled', 'off'], 'set KEY VALUE'],
])('%j is refused, and changes nothing', (args, cause) => {
  const { file, config } = configured('{}');
  expect(config(...args)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  expect(file()).toBe('{}');
});

test('a file that does not parse is left alone, and a variable that overrides is named', () => {
  const { box, file, config } = configured('{"nudge": {},}');
  for (const args of [
    ['set', 'nudge.enabled', 'off'],
    ['unset', 'nudge.enabled'],
  ])
    expect(config(...args).status).toBe(1);
  expect(file()).toBe('{"nudge": {},}');
  box.configure({});
  box.env.LARK_SESSION_NUDGE_IDLE_MS = '60000';
  expect(config('set', 'nudge.idle_ms', '2h').stdout).toContain(
    'now 2 h. It was 30 min.\nLARK_SESSION_NUDGE_IDLE_MS overrides',
  );
});

test('no secret is printed', () => {
  const { box, config } = configured({ lark: { app_secret: 'hunter1' }, notes: { redact_patterns: ['hunter2'] } });
  box.env.LARK_APP_SECRET = 'hunter3';
  const key = 'notes.redact_patterns';
  const calls = [
    [],
    [key],
    ['get', key],
    ['get', 'lark.app_secret'],
    ['set', 'lark.app_secret=hunter4'],
    ['set', key, 'hunter5('],
    ['set', key, 'hunter6', '--add'],
  ];
  const outputs = calls
    .flatMap((args) => [config(...args), config(...args, '--json')])
    .map(({ stdout, stderr }) => stdout + stderr);
  expect(outputs.join()).not.toContain('hunter');
  expect(outputs[4]).toContain('(hidden)');
  expect(JSON.parse(box.read(box.home, 'config.json')).notes.redact_patterns).toEqual(['hunter2', 'hunter6']);
});
