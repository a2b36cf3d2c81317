// The invented memory and notes of the demo's main project.

import type { Draft } from '../../../core/rules/capture/draft';
import type { MemoryFile } from '../../../core/rules/memory/sections';
import { DAY, localDate } from '../../../core/rules/time';

const HANDOFF = `Goal: stop double charges at checkout.

- Cause: reloading the payment page sends the charge request again.
- Done: charge.ts sends an idempotency key, which session.ts keeps for 24 hours.
- Next: cover the refund path in test/checkout.test.ts.
- Trap: the sandbox gateway ignores the key unless the amount matches too.
`;
const TOPICS = [
  'Refunds are keyed by order, not by charge',
  'Webhooks may arrive before the redirect',
  'Tax is rounded per line',
];

const entries = (count: number, daysAgo: (index: number) => number): string =>
  Array.from(
    { length: count },
    (_, index) => `- ${localDate(Date.now() - daysAgo(index) * DAY)} ${TOPICS[index % TOPICS.length]}\n`,
  ).join('');

export const NOTES: Draft[] = [
  {
    type: 'doc',
    title: 'Testing against the sandbox gateway',
    tags: ['payments', 'testing'],
    body: '1. Start the gateway with `npm run gateway`.\n2. Use a card number that ends in `0002` to get a decline.\n\nIts state is reset every night.',
  },
  {
    type: 'note',
    title: 'Webhooks can arrive before the redirect',
    tags: ['payments'],
    body: 'An order may be paid before the customer is back. `completeOrder` must be safe to run twice.\n\n**Trap:** the sandbox always sends the redirect first, so tests pass either way.',
  },
  {
    type: 'adr',
    title: 'Charges carry an idempotency key from the checkout session',
    tags: ['payments', 'checkout'],
    context: 'Reloading the payment page sent the charge request again, and customers were charged twice.',
    decision:
      '`session.ts` makes one key for each checkout, and `charge.ts` sends it with every attempt. The gateway then charges once.',
    consequences: 'Retries are safe. A changed basket needs a new key, because the gateway compares the amount too.',
    alternatives:
      'Disabling the button does not stop a reload. A lock in the database would not cover a timeout at the gateway.',
  },
];

/** What drafting those notes took. */
export const DRAFTING = { tokens: 14_862, costUsd: 0.021 };

export const MEMORY: Partial<Record<MemoryFile, string>> = {
  handoff: HANDOFF,
  now: entries(9, () => 0),
  today: entries(18, () => 0),
  recent: entries(48, (index) => 6 - Math.floor(index / 8)),
  archive: entries(240, (index) => 250 - index),
};

export const PIN = 'Money is always held as integer cents.';
