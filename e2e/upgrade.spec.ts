// A session that was started with the real 0.1.0 stays open while this version takes over its home.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pluginDir } from '../core/agents/claude-code/folders';
import { releasedBuild } from '../testing/released-build';
import { expect, test } from './rig/fixtures';

const [EARLIER, FOR_SESSION, FOR_PROJECT] = ['Money is cents.', 'Never touch billing.', 'Deploy on Tuesdays.'];
const copies = (text, words) => text.split(words).length - 1;
const filler = 'It explains a decision at some length. '.repeat(6);

let released = '';
test.beforeAll(() => {
  released = releasedBuild();
});

function oldCli(box, ...args) {
  const options = { env: box.env, cwd: box.project };
  const run = spawnSync(process.execPath, [join(released, 'bin', 'tidemark.cjs'), ...args], options);
  expect(run.status, String(run.stderr)).toBe(0);
}

async function pinInApp(page, text) {
  await page.getByRole('textbox', { name: 'New pin' }).fill(text);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: 'Unpin' }).locator('..').getByText(text)).toBeVisible();
}

function expectNoErrors(box) {
  const log = join(box.home, 'logs', 'hooks.log');
  expect(existsSync(log) ? box.read(log) : '').toBe('');
}

test('Claude Code, started with 0.1.0, is still measured, pinned, compacted and remembered', async ({
  box,
  api,
  claude,
  launch,
}) => {
  oldCli(box, 'install');
  api.reply = (prompt) => (prompt.includes('Write a handoff') ? '<handoff>Next: the refund path.</handoff>' : '');
  await claude.start();
  await claude.turn('Begin. [[ctx=100000]]');
  await claude.send(`/pin ${EARLIER}`);
  await claude.sees('Pinned for this session.');
  const [id] = Object.keys(box.sidecar());
  await expect.poll(() => existsSync(join(box.home, 'live', `${id}.report.json`))).toBe(true);
  expect(existsSync(join(box.home, 'sessions'))).toBe(false);

  const { page } = await launch();
  await expect.poll(() => box.read(pluginDir(box.home), 'hooks', 'hooks.json')).toContain('stop.cjs');
  await page.getByRole('link', { name: 'Mock session title' }).click();
  await expect(page.getByRole('article').getByRole('img')).toHaveAccessibleName(/Auto-compacts at 367k/);
  await claude.turn('Carry on. [[ctx=300000]]');
  await expect
    .poll(() => box.json('status').sessions)
    .toMatchObject([{ contextTokens: 300_000, state: 'measured', activity: 'idle' }]);
  await expect.poll(() => box.sidecar()[id].context_tokens).toBe(300_000);

  await pinInApp(page, FOR_SESSION);
  box.cli(['pin', FOR_PROJECT]);
  await claude.turn('More. [[ctx=310000]]');
  const pins = [EARLIER, FOR_SESSION, FOR_PROJECT];
  // As list items, because the history also has the /pin command itself.
  const pinsIn = ({ text }) => pins.map((pin) => copies(text, `- ${pin}`));
  expect(pinsIn(api.ofKind('text').at(-1))).toEqual([1, 1, 1]);
  expect(claude.screen()).not.toMatch(/error|failed/i);

  await page.getByRole('button', { name: 'Compact now' }).click();
  await expect(page.getByText('Compacted, from 310,000 tokens.')).toBeVisible();
  const instructions = api.ofKind('compact').map(({ text }) => ({ text: text.split('word for word:').at(-1) }));
  expect(instructions.map(pinsIn)).toEqual([[1, 1, 1]]);
  await claude.turn('After it. [[ctx=30000]]');
  for (const pin of pins) expect(api.ofKind('text').at(-1).text).toContain(pin);

  await claude.send('/remember');
  await claude.sees('Tidemark saved the handoff');
  expect(box.json('memory').text).toContain('Next: the refund path.');
  expect(claude.screen()).not.toMatch(/error|failed/i);
  await claude.exit();
  await expect(page.getByRole('article')).toContainText('Ended');
  expectNoErrors(box);
});

test('OMP, with the extension of 0.1.0 loaded, is still measured, pinned, compacted and captured', async ({
  box,
  omp,
  launch,
}) => {
  oldCli(box, 'install', '--omp');
  const extension = () => box.read(box.user, '.omp/agent/extensions/tidemark.js');
  await omp.start();
  await omp.turn(`Fill it. ${filler}[[ctx=30000]]`);
  const loaded = extension();

  const { page } = await launch();
  await expect.poll(() => extension() !== loaded).toBe(true);
  await page.getByRole('link', { name: 'Fill it.' }).click();
  await pinInApp(page, FOR_SESSION);
  await omp.turn(`Go on. ${filler}[[ctx=150000]]`);
  expect(copies(omp.model.ofKind('text').at(-1), FOR_SESSION)).toBe(1);
  expect(box.json('status').sessions).toMatchObject([{ agent: 'omp', contextTokens: 150_000, state: 'measured' }]);

  await page.getByRole('button', { name: 'Compact now' }).click();
  await expect(page.getByText('Compacted, from 150,000 tokens.')).toBeVisible();
  await omp.turn(`After it. ${filler}[[ctx=9000]]`);
  expect(omp.model.ofKind('text').at(-1)).toContain(FOR_SESSION);
  await omp.exit();
  await expect.poll(() => box.json('notes', 'list', '--type', 'record').notes).toHaveLength(2);
  expectNoErrors(box);
});
