import { copyFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { IS_WINDOWS } from '../../testing/sandbox';
import { hasShared, SHARED, sandbox } from '../../testing/unit';

const SUMMARY = 'The user asked for a greeting and got one.';

test.runIf(hasShared && !IS_WINDOWS).each([
  ['codex/encrypted/rollout-2026-12-25T16-45-35-01a2ae17-f661-7ca0-bf06-f5390d9d48cb.jsonl', 140_050, 16_050, null, 0],
  [
    'codex/readable/rollout-2026-12-25T16-45-48-01a2ae18-29ec-7f81-b30c-166f7d8d7da5.jsonl',
    140_050,
    16_050,
    SUMMARY,
    0,
  ],
  ['opencode/opencode.db', 150_050, 16_050, SUMMARY, 1],
  ['gemini-cli/session-2026-12-25T16-47-a27df22c.jsonl', 320_000, 16_000, SUMMARY, 1],
])('%s, which the real program wrote, is measured and has its receipt', (name, before, after, summary, left) => {
  const box = sandbox();
  const path = join(box.root, basename(name));
  copyFileSync(join(SHARED, 'samples', name), path);
  expect(box.json('measure', path)).toEqual({ contextTokens: after, state: 'measured' });
  expect(box.json('receipts', path).receipts).toMatchObject([{ before, after, summary, messages: { held: 1, left } }]);
});

test.runIf(hasShared)('the public transcripts measure right, through the command', () => {
  const [box, folder] = [sandbox(), join(SHARED, 'public-transcripts')];
  const files = Object.entries(JSON.parse(box.read(folder, 'expected.json')));
  expect(files.length).toBeGreaterThan(0);
  for (const [name, expected] of files) expect(box.json('measure', join(folder, name)), name).toEqual(expected);
});
