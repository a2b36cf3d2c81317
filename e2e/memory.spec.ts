import { join } from 'node:path';
import { expect, test } from './rig/fixtures';

function fillStore(box) {
  const { dir } = box.json('memory');
  const sizes = { handoff: 2400, now: 1800, recent: 3000, today: 2600, archive: 3200 };
  const files = Object.entries(sizes).map(([name, size]) => [
    name,
    `Start of ${name} 记忆 😀\n${'word '.repeat(size / 5)}\nEnd of ${name}.`,
  ]);
  for (const [name, text] of files) box.write(join(dir, `${name}.md`), text);
  return { dir, ...Object.fromEntries(files) };
}

test('13 KB of memory reaches the model within the budget, and only a preview does without one', async ({
  box,
  api,
  claude,
}) => {
  box.cli(['install']);
  const store = fillStore(box);
  const planned = box.json('memory').text;
  await claude.ask('Hello');
  const budgeted = api.ofKind('text').at(-1).text;
  expect(budgeted).toContain(planned);
  for (const name of ['handoff', 'now', 'recent']) expect(budgeted).toContain(store[name]);
  expect(budgeted).toContain(join(store.dir, 'archive.md'));
  expect(budgeted).not.toMatch(/preview/i);

  box.configure({ thresholds: { session_start_max_bytes: 0 } });
  await claude.ask('Hello again');
  const unbudgeted = api.ofKind('text').at(-1).text;
  expect(unbudgeted).toMatch(/preview/i);
  expect(unbudgeted).not.toContain('End of handoff');
});

test('/remember leaves a handoff, which a new session gets once however often it is resumed', async ({
  box,
  api,
  claude,
}) => {
  box.cli(['install']);
  api.reply = (prompt) => (prompt.includes('Write a handoff') ? '<handoff>Next: the "refund" path.</handoff>' : '');
  await claude.start();
  await claude.send('/remember the refunds');
  await claude.sees('Tidemark saved the handoff');
  expect(api.ofKind('text').at(-1).text).toContain('The user adds: the refunds');
  await claude.exit();

  const id = crypto.randomUUID();
  await claude.ask('Start', '--session-id', id);
  box.write(join(box.json('memory').dir, 'now.md'), 'Added since.');
  await claude.ask('Resume', '--resume', id);
  await claude.ask('Resume again', '--resume', id);
  const copies = (text) => api.ofKind('text').at(-1).text.split(text).length - 1;
  expect([copies('Next: the "refund" path.'), copies('Added since.')]).toEqual([1, 1]);
});

test('the Memory screen previews the hook’s output byte for byte, and never overwrites an edit on disk', async ({
  box,
  launch,
}) => {
  const store = fillStore(box);
  box.finishTurn('a', 1000);
  const { page } = await launch();
  await page.getByRole('link', { name: 'Memory' }).click();
  const preview = () => page.getByTestId('preview').textContent();
  await expect(page.getByText('Delivered 0 times')).toBeVisible();
  const shown = await preview();
  expect(box.hook('SessionStart', 'b', { source: 'startup' }).stdout).toBe(shown);
  await expect(page.getByText('Delivered 1 time.')).toBeVisible();
  await expect(page.getByRole('region', { name: 'What recent starts received' })).toContainText(
    'Listed today, archive',
  );
  for (const [label, source] of [
    ['Resumed', 'resume'],
    ['Compacted', 'compact'],
    ['Forked', 'fork'],
    ['Cleared', 'clear'],
  ]) {
    const before = await preview();
    await page.getByRole('radio', { name: label }).click();
    await expect.poll(preview).not.toBe(before);
    const expected = await preview();
    expect(box.hook('SessionStart', 'b', { source }).stdout).toBe(expected);
  }

  await page.getByRole('slider').fill('15000');
  await expect(page.getByRole('alert')).toContainText('short preview');
  expect(box.json('memory').budget).toBe(9000);
  await page.getByRole('button', { name: 'Reset' }).click();

  await page.getByRole('button', { name: 'Edit now.md' }).click();
  await page.getByRole('textbox', { name: 'now.md' }).fill('Mine');
  box.write(join(store.dir, 'now.md'), 'Theirs');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expect(page.getByLabel('The version on disk')).toHaveValue('Theirs');
  expect(box.read(store.dir, 'now.md')).toBe('Theirs');
  await page.getByRole('button', { name: 'Replace it with mine' }).click();
  await expect.poll(preview).toContain('## Now\nMine');
});
