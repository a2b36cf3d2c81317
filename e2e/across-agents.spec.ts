import { existsSync } from 'node:fs';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { refOf } from '../core/rules/recall/pieces';
import { turn } from '../testing/agents/reading';
import { SCRIBES } from '../testing/agents/scribes';
import { expect, test } from './rig/fixtures';
import { turnWith } from './rig/room';

test('a handoff from Claude Code arrives in Codex, and each finds the other’s work', async ({
  box,
  api,
  claude,
  codex,
}) => {
  box.cli(['install']);
  box.cli(['install', '--codex']);
  api.reply = (prompt) =>
    prompt.includes('Write a handoff') ? '<handoff>Next, round the refunds down.</handoff>' : '';
  await claude.start();
  await claude.turn('The ledger calls a refund a narwhal.');
  await claude.send('/remember');
  await claude.sees('Tidemark saved the handoff');

  await codex.startTrusting();
  const search = { tool: 'exec', input: 'text(await tools.mcp__tidemark__search({ query: "narwhal" }));' };
  const finding = 'Refunds are rounded in walrus.ts.';
  await codex.begin('Go on.', search, { text: finding, tokens: 30_000 });
  await codex.becomes({ contextTokens: 30_005, activity: 'idle' });
  expect(codex.model.ofKind('text')[0]).toContain('Next, round the refunds down.');
  expect(codex.model.last().text).toContain(refOf('The ledger calls a refund a narwhal.'));

  const calls = [
    ['mcp__tidemark__search', { query: 'walrus' }],
    ['mcp__tidemark__recall', { ref: refOf(finding) }],
  ];
  expect(await turnWith({ api, claude }, calls)).toEqual([
    expect.stringContaining(refOf(finding)),
    expect.stringContaining(finding),
  ]);
  // What Codex's own search echoed is not found a second time.
  expect(box.json('search', 'narwhal').hits.filter(({ agent }) => agent === 'codex')).toEqual([]);
});

test('the first run lists every agent’s sessions, and connects those that are chosen though one of them fails', async ({
  box,
  launch,
}) => {
  for (const [index, agent] of ['claude-code', 'codex', 'opencode', 'gemini'].entries())
    turn(SCRIBES[agent](box, `a-${agent}`), `In ${agent}`, 1000 * (index + 1));
  const changed = SCRIBES.codex(box, 'changed');
  changed.prompt('In a later Codex');
  changed.event('token_count', { info: { size: 5000 } });
  box.write(join(box.claudeDir, 'settings.json'), '{');
  const { page } = await launch();
  await expect(page.getByRole('article')).toHaveCount(5);
  await expect(page.getByRole('article', { name: 'In opencode?' })).toContainText('3,000');
  await expect(page.getByRole('article', { name: 'In a later Codex' })).toContainText(
    'not understood, from version 0.177.3',
  );

  const offer = page.getByRole('region', { name: 'First run' });
  await expect(offer.getByRole('group').getByRole('checkbox')).toHaveCount(4);
  expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
  await offer.getByRole('checkbox', { name: /^opencode/ }).uncheck();
  await offer.getByRole('button', { name: 'Connect 3 agents' }).click();
  await expect(page.getByText('Send any prompt in Codex or Gemini CLI')).toBeVisible();
  await expect(page.getByText(/settings\.json is not valid JSON/)).toBeVisible();
  await expect(page.getByText('waiting for your approval in Codex')).toBeVisible();
  expect(existsSync(join(box.user, '.config', 'opencode'))).toBe(false);
  await page.getByRole('link', { name: 'Settings' }).click();
  await expect(
    page.getByText('Tidemark cannot compact or trim its sessions. Notes are not drafted through Gemini CLI'),
  ).toBeVisible();
});
