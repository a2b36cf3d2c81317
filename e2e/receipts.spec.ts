import { expect, test } from './rig/fixtures';

test('any message can be pinned before a compaction, however long', async ({ box, launch }) => {
  const transcript = box.transcript('a').prompt(`Keep this part.\n${'And a long log. '.repeat(200)}`);
  transcript.prompt('- Two lines,\n  <b>as text</b>.').prompt('<task-notification>Not mine.</task-notification>');
  box.finishTurn('a', 50_000);
  const { page } = await launch();
  await page.getByRole('link', { name: 'Fix the checkout flow' }).click();
  await page.getByText('Pin something that you have said').click();
  const rows = page.getByRole('region', { name: 'Your messages' }).getByRole('listitem');
  await expect(rows).toContainText(['Go on.', '<b>as text</b>', 'Keep this part.']);
  await expect(rows).toHaveCount(3);

  await rows.nth(1).getByRole('button', { name: 'For project' }).click();
  await expect(rows.nth(1)).toContainText('Pinned for the project');
  await rows.nth(2).getByRole('button', { name: 'Pin', exact: true }).click();
  await expect(page.getByRole('button', { name: 'Pin this part' })).toBeDisabled();
  await page.keyboard.press('Escape');
  await rows.nth(2).getByRole('button', { name: 'Pin', exact: true }).click();
  await page.getByLabel('The part to pin').fill('Keep this part.');
  await page.getByRole('button', { name: 'Pin this part' }).dblclick();
  await expect(page.getByText('Pinned for this session.')).toBeVisible();
  expect(box.json('pin').pins).toEqual([
    { text: 'Two lines, <b>as text</b>.', sessionId: null },
    { text: 'Keep this part.', sessionId: 'a' },
  ]);
});

test('hundreds of receipts are folded, their messages paged, and none claims to have been carried', async ({
  box,
  launch,
}) => {
  const transcript = box.transcript('a');
  for (let turn = 1; turn <= 3000; turn++) {
    transcript.prompt(`Message ${turn}.`).reply(1000 + turn);
    if (turn % 10 === 0) transcript.compact('Work went on.');
  }
  box.finishTurn('a', 50_000);
  const { page } = await launch();
  await page.getByRole('link', { name: 'Fix the checkout flow' }).click();
  const receipts = page.getByRole('region', { name: 'Compaction receipts' });
  await expect(receipts.locator('summary')).toHaveCount(3);
  await expect(receipts).toContainText('3,000 messages left to recall');
  await expect(receipts).toContainText('Your messages were not carried past this summary.');
  await receipts.getByRole('button', { name: 'Older messages' }).dblclick();
  await expect(receipts.getByRole('listitem').first()).toContainText('Message 2984.');
  await receipts.getByLabel('Find a message').fill('message 7.');
  await expect(receipts.getByRole('listitem')).toHaveText([/^Message 7\.Left to recall/]);
  await receipts.getByRole('button', { name: 'Show earlier ones (297)' }).click();
  await expect(receipts.locator('summary')).toHaveCount(23);
});
