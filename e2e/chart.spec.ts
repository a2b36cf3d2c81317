import { BIN } from '../testing/sandbox';
import { expect, test } from './rig/fixtures';

test('in a long chart the pointer finds a cliff, and Biggest jumps leads to it', async ({ box, serve }) => {
  const transcript = box.transcript('a').title('Long');
  for (let turn = 1; turn <= 4000; turn++) {
    const tokens = 20_000 + turn * 10 + (turn >= 2001 ? 150_000 : 0);
    transcript.prompt(turn === 2001 ? `<bash-stdout>${'x'.repeat(9000)}</bash-stdout>` : 'Go on.').reply(tokens);
  }
  const { page } = await serve(process.execPath, [BIN, 'serve'], { env: box.env });
  await page.getByRole('link', { name: 'Long' }).click();
  const [chart, caption] = [page.getByRole('slider'), page.getByRole('figure')];
  const cliff = '+150,010 after A command’s output';
  await page.getByRole('button', { name: 'A command’s output' }).click();
  await expect(caption).toContainText(cliff);
  await expect(chart).toBeFocused();

  const { x, y } = await chart.locator('circle').boundingBox();
  await page.mouse.move(x + 60, y);
  await expect(caption).not.toContainText(cliff);
  await page.mouse.move(x + 6, y);
  await expect(caption).toContainText(cliff);
});
