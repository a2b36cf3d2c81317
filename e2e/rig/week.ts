// What the weekly view must show, worked out from the mock API's own log and from nothing of Tidemark's.
import { expect } from '@playwright/test';

const sizeOf = ({ usage }) => usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * A part of `figures` in "tidemark week --json". The mock hears of no trim, and of no fork's parent, so the sessions
 * must have had neither.
 */
export function figuresFrom(api) {
  const [resent, freed, midTask] = [[], [], []];
  const main = api.requests.filter(({ kind, agentId }) => ['text', 'tool', 'compact'].includes(kind) && !agentId);
  for (const sessionId of new Set(main.map((request) => request.sessionId))) {
    const requests = main.filter((request) => request.sessionId === sessionId);
    for (const [index, request] of requests.entries()) {
      const [before, after] = [requests[index - 1], requests[index + 1]];
      if (!before || before.kind === 'compact') continue;
      if (request.kind !== 'compact') {
        if (request.usage.cache_read_input_tokens === 0 && sizeOf(request) >= sizeOf(before))
          resent.push(sizeOf(before));
        continue;
      }
      if (before.kind === 'tool') midTask.push(request);
      if (after && after.kind !== 'compact') freed.push(sizeOf(before) - sizeOf(after));
    }
  }
  const summaries = main.filter(({ kind }) => kind === 'compact').length;
  const drafts = api.ofKind('writer');
  return {
    compactions: { summary: summaries, midTask: midTask.length },
    freed: { tokens: sum(freed), measured: freed.length, unmeasured: summaries - freed.length },
    resent: { requests: resent.length, tokens: sum(resent) },
    drafting: { tokens: sum(drafts.map((request) => sizeOf(request) + request.usage.output_tokens)) },
  };
}

/** Waits until the command agrees with the mock's log and, given a page, until its Week screen does. */
export async function expectWeekToAgree({ api, box, page }) {
  await expect(() => expect(box.json('week').figures).toMatchObject(figuresFrom(api))).toPass({ timeout: 30_000 });
  if (!page) return;
  const { compactions, freed, resent } = figuresFrom(api);
  const topic = (name) => page.getByRole('region', { name, exact: true });
  const shown = (number) => number.toLocaleString('en');
  await page.getByRole('link', { name: 'Week', exact: true }).click();
  await expect(topic('Compactions').getByText(`${compactions.midTask} in mid-task`, { exact: true })).toBeVisible();
  await expect(
    topic('Cold cache').getByText(`${shown(resent.tokens)} tokens sent again`, { exact: true }),
  ).toBeVisible();
  const room = freed.unmeasured && !freed.measured ? 'Not measured yet' : `${shown(freed.tokens)} tokens freed`;
  await expect(topic('Room made').getByText(room, { exact: true })).toBeVisible();
}
