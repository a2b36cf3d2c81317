import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasShared, SHARED, sandbox } from '../../../testing/unit';
import { describe as describeTranscript } from '../jsonl/describe';
import { measure } from '../jsonl/measure';
import { claudeCodeFormat } from './format';

const sizeOf = (path) => {
  const { state, contextTokens } = measure(path, claudeCodeFormat);
  return { state, contextTokens };
};
const measured = (contextTokens) => ({ state: 'measured', contextTokens });

test('the size is that of the last main-loop reply, for any history', () => {
  const box = sandbox();
  const steps = fc.array(
    fc.tuple(fc.constantFrom('reply', 'subagent', 'zero', 'compact', 'quoted'), fc.integer({ min: 1, max: 1e6 })),
  );
  let run = 0;
  fc.assert(
    fc.property(steps, (history) => {
      const transcript = box.transcript(`s${run++}`).prompt('Hello');
      let expected = { state: 'unmeasured', contextTokens: null };
      for (const [kind, tokens] of history) {
        // Timestamps are shuffled, because only file order counts.
        if (kind === 'reply') transcript.reply(tokens, 'Done.', { timestamp: new Date(tokens).toISOString() });
        if (kind === 'subagent') transcript.reply(tokens, 'Done.', { isSidechain: true });
        if (kind === 'zero') transcript.reply(0);
        if (kind === 'compact') transcript.compact('Summary');
        if (kind === 'quoted')
          transcript.prompt('"compact_boundary"', { toolUseResult: { usage: { input_tokens: tokens } } });
        if (kind === 'reply') expected = measured(tokens);
        if (kind === 'compact') expected = { state: 'compacted', contextTokens: null };
      }
      expect(sizeOf(transcript.path)).toEqual(expected);
    }),
  );
});

test('with iterations, the last one of type message counts', () => {
  const iterations = [
    { type: 'message', input_tokens: 59_000 },
    { type: 'message', input_tokens: 10, cache_read_input_tokens: 59_000, cache_creation_input_tokens: 990 },
    { type: 'advisor_message', input_tokens: 5000 },
  ];
  const { path } = sandbox()
    .transcript('a')
    .row({ type: 'assistant', message: { usage: { input_tokens: 119_000, iterations } } });
  expect(sizeOf(path)).toEqual(measured(60_000));
});

test('a huge row and a half-written one do not hide the last usage', () => {
  const transcript = sandbox().transcript('a').reply(1000).reply(42_000, 'x'.repeat(9e6)).prompt('y'.repeat(9e6));
  appendFileSync(transcript.path, '{"type":"assistant","message":{"usage":{"input_tokens":99');
  expect(sizeOf(transcript.path)).toEqual(measured(42_000));
});

test('a session is named by its custom title before the generated one, and by what the user first typed', () => {
  const { path, place } = sandbox()
    .transcript('a', { branch: 'feat/x' })
    .prompt('<system-reminder>Not typed</system-reminder>')
    .prompt('Fix\nthe bug')
    .row({ type: 'custom-title', customTitle: 'Mine' })
    .title('Generated');
  const found = describeTranscript(path, statSync(path).size, claudeCodeFormat);
  expect(found).toMatchObject({ title: 'Mine', opening: 'Fix\nthe bug', branch: 'feat/x', cwd: place.cwd });
});

describe.skipIf(!hasShared)('transcripts in ../shared (skipped where that folder is absent)', () => {
  test('those that the real client wrote measure right', () => {
    const files = Object.entries(JSON.parse(readFileSync(join(SHARED, 'samples', 'expected.json'), 'utf8')).files);
    expect(files.length).toBeGreaterThan(0);
    for (const [name, { contextTokens }] of files) {
      expect(sizeOf(join(SHARED, 'samples', name)), name).toEqual({
        contextTokens,
        state: contextTokens ? 'measured' : 'compacted',
      });
    }
  });
});

test('a summary is read without what the client puts around it', () => {
  const content = [
    'This session is being continued from a previous conversation that ran out of context.',
    '<system-reminder>\n<tools-used-before-summary>Bash</tools-used-before-summary>\n</system-reminder>\nSummary:\nA shed.',
    'The messages after this summary are the most recent messages from before compaction, kept verbatim.',
  ].join('\n\n');
  const row = { type: 'user', isCompactSummary: true, message: { content } };
  expect(claudeCodeFormat.entries(row)).toMatchObject([{ kind: 'summary', text: 'A shed.' }]);
});
