import { statSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import receipts from '../../../testing/fixtures/receipts.json';
import { sandbox, startService } from '../../../testing/unit';
import { claudeCodeSource } from '../../agents/claude-code/source';
import { biggestJumps, growthPerTurn } from '../../rules/history/view';
import { HistoryReader } from './reader';

function follow(transcript) {
  const reader = new HistoryReader(claudeCodeSource.storage, { id: 'a', path: transcript.path });
  return () => reader.catchUp().then(() => reader.history);
}

test.each(receipts.cases)(
  'synthetic receipt: $name',
  async ({ prompts, edited = [], summary, preservesLastPrompt, missing }) => {
    const box = sandbox();
    const transcript = box.transcript('a');
    for (const [index, prompt] of prompts.entries()) transcript.prompt(prompt, { uuid: `prompt-${index}` }).reply(1000);
    for (const file of edited) transcript.toolUse(1000, 'Edit', { file_path: `${box.project}/${file}` });
    transcript.compact(summary, preservesLastPrompt ? [`prompt-${prompts.length - 1}`] : []);
    expect((await follow(transcript)()).receipts[0].missing.map(({ text }) => text)).toEqual(missing);
  },
);

test('a rule that one summary kept is missed when the next drops it', async () => {
  const transcript = sandbox()
    .transcript('a')
    .prompt('Never push to main.')
    .reply(1)
    .compact('No pushing to main.')
    .reply(2)
    .compact('Work went on.');
  expect((await follow(transcript)()).receipts.map(({ missing }) => missing.length)).toEqual([0, 1]);
});

test('a split reply is one point, a jump names its cause, and the rate ignores what was compacted', async () => {
  const box = sandbox();
  const transcript = box.transcript('a').prompt('One').reply(300_000).compact('Summary');
  const split = { type: 'assistant', message: { id: 'same', usage: { input_tokens: 10_000 } } };
  transcript.prompt('Two').row(split).row(split);
  transcript
    .prompt('Three')
    .toolUse(11_000, 'Read', { file_path: `${box.project}/big.log` }, 'x'.repeat(9000))
    .reply(40_000);
  const history = await follow(transcript.prompt('Four').reply(50_000))();
  expect(history.points.map(({ tokens }) => tokens)).toEqual([300_000, 10_000, 11_000, 40_000, 50_000]);
  expect(biggestJumps(history.points, 1)).toMatchObject([
    { growth: 29_000, largest: { kind: 'tool', text: 'Read big.log' }, turn: 3 },
  ]);
  expect(growthPerTurn(history)).toBe(20_000);
});

test('a growing transcript is read on, and one that was cut short is read afresh', async () => {
  const transcript = sandbox().transcript('a').reply(1);
  const { size } = statSync(transcript.path);
  const read = follow(transcript);
  const sizes = async () => (await read()).points.map(({ tokens }) => tokens);
  expect(await sizes()).toEqual([1]);
  transcript.reply(2);
  expect(await sizes()).toEqual([1, 2]);
  truncateSync(transcript.path, size);
  expect(await sizes()).toEqual([1]);
});

test('a long read shows its progress', async () => {
  const transcript = sandbox().transcript('a');
  for (let turn = 1; turn <= 500; turn++) transcript.toolUse(turn, 'Read', {}, 'x'.repeat(2000));
  const reader = new HistoryReader(claudeCodeSource.storage, { id: 'a', path: transcript.path });
  const done = reader.catchUp();
  expect(reader.history.progress).toBeCloseTo(0.2, 1);
  await done;
  expect(reader.history.points).toHaveLength(500);
});

test('the service reads history in its thread', async () => {
  const box = sandbox();
  box.transcript('a').reply(1).reply(2);
  const { call } = await startService(box);
  expect(await call('history.sparkline', { sessionId: 'a' })).toEqual([1, 2]);
  await expect.poll(async () => (await call('history.read', { sessionId: 'a' })).points).toHaveLength(2);
});
