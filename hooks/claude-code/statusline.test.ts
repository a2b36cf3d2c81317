import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { IS_WINDOWS } from '../../testing/sandbox';
import { sandbox } from '../../testing/unit';

const payload = (box, tokens) =>
  JSON.stringify({
    session_id: 'a',
    transcript_path: box.transcriptPath('a'),
    context_window: { context_window_size: 1e6, current_usage: { input_tokens: 0, cache_read_input_tokens: tokens } },
  });

test('the gauge follows the session, and never shows a stale size or zero', () => {
  const box = sandbox();
  const line = (tokens) => box.cli(['statusline'], { input: payload(box, tokens) }).stdout;
  expect(line(0)).toBe('▱▱▱▱▱▱▱▱▱▱ no size yet\n');
  expect(line(88_000)).toBe('▰▰▱▱▱▱▱▱▱▱ 88k of ~367k\n');
  box.finishTurn('a', 271_000);
  expect(line(0)).toBe('▰▰▰▰▰▰▰▱▱▱ 271k of ~367k · time to compact\n');
  box.hook('PostCompact', 'a');
  expect(line(0)).toBe('▱▱▱▱▱▱▱▱▱▱ compacted\n');
});

test.skipIf(IS_WINDOWS)('installing offers it, adds it on request and takes it out again', () => {
  const box = sandbox();
  const path = box.write(join(box.claudeDir, 'settings.json'), '{"model":"opus"}');
  expect(box.cli(['install']).stdout).toContain('--statusline');
  expect(box.read(path)).not.toContain('statusLine');
  box.cli(['install', '--statusline']);
  const { command } = JSON.parse(box.read(path)).statusLine;
  expect(execSync(command, { input: payload(box, 88_000), env: box.env, encoding: 'utf8' })).toContain('88k');
  box.cli(['uninstall']);
  expect(box.read(path)).toBe('{"model":"opus"}');
});

test('someone’s own status line is never replaced or removed', () => {
  const box = sandbox();
  const own = { statusLine: { type: 'command', command: 'mine.sh' } };
  const path = box.write(join(box.claudeDir, 'settings.json'), own);
  expect(box.cli(['install', '--statusline']).stdout).toContain('Your own status line stays');
  box.write(path, { ...JSON.parse(box.read(path)), edited: true });
  box.cli(['uninstall']);
  expect(JSON.parse(box.read(path))).toEqual({ ...own, edited: true });
});
