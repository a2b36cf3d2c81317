// A day with three real sessions, in two worktrees of one repository.
import { repository } from '../testing/worktrees';
import { expect, test } from './rig/fixtures';
import { expectWeekToAgree, figuresFrom } from './rig/week';

const PIN = 'Never touch the billing tables.';

test('each gets its handoff, a subagent the pin, two heavy ones one reminder, and the week adds up', async ({
  box,
  api,
  claude,
  launch,
}) => {
  test.setTimeout(300_000);
  box.cli(['install']);
  const worktree = repository(box).addWorktree('search');
  const clients = { refunds: claude, invoices: claude.beside(), search: claude.beside(worktree) };
  const { refunds, invoices, search } = clients;
  api.reply = (prompt) => /The user adds: (\w+)/.exec(prompt)?.[1].replace(/.+/, '<handoff>HANDOFF-$&</handoff>') ?? '';

  for (const [name, client] of Object.entries(clients)) {
    await client.start();
    await client.turn(`Work on ${name}.`);
    await client.send(`/remember ${name}`);
    await client.sees('Tidemark saved the handoff');
  }
  const ids = {};
  for (const [name, client] of Object.entries(clients)) {
    await client.send('/clear');
    await expect.poll(client.screen).not.toContain('Tidemark saved the handoff');
    await client.turn('Go on.');
    const { text, sessionId } = api.ofKind('text').at(-1);
    expect(text.match(/HANDOFF-\w+/g)).toEqual([`HANDOFF-${name}`]);
    ids[name] = sessionId;
  }

  await invoices.send(`/pin ${PIN}`);
  await invoices.sees('Pinned');
  api.subagent = 'ctx=5000';
  await invoices.send('Delegate. [[agent=bg]]');
  await invoices.sees('"Look around" finished');
  expect(api.requests.filter(({ agentId }) => agentId).map(({ text }) => text.includes(PIN))).toEqual([true]);

  await refunds.turn('Fill. [[cold ctx=300000]]');
  await search.turn('Fill. [[ctx=280000]]');
  box.configure({ nudge: { idle_ms: 1000 } });
  const { page, shown } = await launch();
  await expect(page.getByRole('status').filter({ hasText: 'Time to compact' })).toContainText('2 sessions');
  await expect.poll(shown).toMatchObject([{ body: expect.stringMatching(/300,000 tokens.*280,000 tokens/s) }]);

  const activePane = () => claude.tmux('display-message', '-p', '#{pane_id}').trim();
  const cardOf = (name) => page.getByRole('article').filter({ hasText: ids[name].slice(0, 8) });
  for (const name of ['search', 'invoices', 'refunds']) {
    await cardOf(name).getByRole('button', { name: 'Go to pane' }).click();
    await expect.poll(activePane).toBe(clients[name].pane);
  }

  await search.compact();
  await search.turn('Smaller now. [[ctx=30000]]');
  await expectWeekToAgree({ api, box, page });
  expect(figuresFrom(api)).toMatchObject({ freed: { tokens: 250_000 }, resent: { requests: 1, tokens: 20_000 } });
});
