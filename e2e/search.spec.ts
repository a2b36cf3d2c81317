import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { writeConversations } from '../bench/conversations';
import { BIN } from '../testing/sandbox';
import { expect, test } from './rig/fixtures';
import { turnWith } from './rig/room';

test('one search finds a conversation and a note, shows its progress, and leads to an old session', async ({
  box,
  launch,
}) => {
  const output = `${'filler line\n'.repeat(300)}the <b>walrus</b> ate DB_PASSWORD=hunter2hunter2\nthe last line`;
  const clock = () => Date.parse('2020-03-04T10:00:00Z');
  const old = box
    .transcript('old', { clock })
    .title('Zoo rota')
    .prompt('Look.')
    .toolUse(9000, 'Bash', { command: 'cat log' }, output);
  utimesSync(old.path, new Date(clock()), new Date(clock()));
  box.write(join(box.home, 'library/notes/shop-api/a.md'), '# Walrus care\n\nFish, twice a day.');
  const { page } = await launch();
  await page.getByRole('link', { name: 'Notes', exact: true }).click();
  await page.getByRole('searchbox').fill('walr');
  const hits = page.getByRole('list', { name: 'Results' }).getByRole('link');
  await expect(hits).toContainText(['Walrus care', 'the <b>walrus</b> ate DB_PASSWORD=[redacted]']);
  await expect(hits.locator('mark')).toHaveText(['Walr', 'walr']);

  await hits.last().click();
  const piece = page.getByRole('article', { name: 'Zoo rota' });
  await expect(piece).toContainText(output.replace('hunter2hunter2', '[redacted]'));
  await expect(piece.locator('mark')).toBeInViewport();
  expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
  await piece.getByRole('link', { name: 'Open the session' }).click();
  await expect(page.getByRole('heading', { name: 'Zoo rota' })).toBeVisible();

  writeConversations(box, 40_000_000, 'One more walrus.');
  await page.goBack();
  await expect(page.getByRole('progressbar')).toBeVisible();
  await expect(page.getByRole('progressbar')).toBeHidden({ timeout: 60_000 });
  await expect(hits).toHaveCount(3);
  await page.getByRole('combobox', { name: 'Type' }).selectOption('conversation');
  await expect(hits).toHaveCount(2);
  await page.getByRole('searchbox').fill('');
  await expect(page.getByRole('list', { name: 'Notes' }).getByRole('link')).toHaveCount(1);
});

test('a reload shows the chosen hit in its list', async ({ box, launch }) => {
  const transcript = box.transcript('a');
  for (let count = 1; count <= 25; count++) transcript.prompt(`Walrus number ${count}.`);
  const { page } = await launch();
  await page.getByRole('link', { name: 'Notes', exact: true }).click();
  await page.getByRole('searchbox').fill('walrus');
  const last = page.getByRole('list', { name: 'Results' }).getByRole('link').nth(24);
  await last.click();
  await page.reload();
  await expect(last).toHaveAttribute('aria-current', 'true');
  await expect(last).toBeInViewport();
});

test('a client without modules finds what a summary dropped through MCP, and recalls its own text exactly', async ({
  box,
  api,
  claude,
}) => {
  claude.useOlderClient();
  const mcpServers = { tidemark: { command: process.execPath, args: [BIN, 'mcp'] } };
  const config = box.write(join(box.root, 'mcp.json'), { mcpServers });
  await claude.start('--mcp-config', config, '--allowedTools', 'mcp__tidemark');
  const said = 'The walrus logs in with DB_PASSWORD=hunter2hunter2';
  await claude.turn(said);
  await claude.turn('Go on.');
  await claude.compact();

  const [found] = await turnWith({ api, claude }, [['mcp__tidemark__search', { query: 'walrus' }]]);
  expect(found).toMatch(/^\[ref=\w+] user, this session, .*\n.*DB_PASSWORD=\[redacted]/);
  const [recalled] = await turnWith({ api, claude }, [['mcp__tidemark__recall', { ref: found.split(' ')[0] }]]);
  expect(recalled.split('\n')[0]).toBe(said);
  expect(box.json('search', 'walrus').hits).toHaveLength(1);
});
