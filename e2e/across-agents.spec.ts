import { refOf } from '../core/rules/recall/pieces';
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
