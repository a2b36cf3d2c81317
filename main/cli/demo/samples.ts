// Invented sessions for the demo.

import type { SampleScript } from '../../../core/agents/common/sample';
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

const NOTES: Draft[] = [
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

export interface Sample extends SampleScript {
  notes?: Draft[];
  memory?: Partial<Record<MemoryFile, string>>;
  project: string;
}

export const SAMPLES: Sample[] = [
  {
    title: 'Fix the checkout flow',
    project: 'shop-api',
    branch: 'main',
    stretches: [318_420, 271_306],
    compactedBy: 'user',
    hasPause: true,
    costUsd: 18.42,
    prompts: [
      'Customers are charged twice when the payment page is reloaded. Find out why.',
      'Never edit the generated files under src/gen. Always use integer cents for money.',
      'Add an idempotency key to the charge request, and cover the reload with a test.',
      'Do not touch the production database while testing.',
      'Let’s keep British spelling in the messages that customers see.',
      'What happens if the gateway times out after it has charged?',
    ],
    files: ['src/checkout/charge.ts', 'src/checkout/session.ts', 'test/checkout.test.ts', 'db/schema.sql'],
    summary:
      'Reloading the payment page sent a second charge. charge.ts now sends an idempotency key kept by session.ts, and checkout.test.ts covers the reload. Money is held as integer cents.',
    notes: NOTES,
    memory: {
      handoff: HANDOFF,
      now: entries(9, () => 0),
      today: entries(18, () => 0),
      recent: entries(48, (index) => 6 - Math.floor(index / 8)),
      archive: entries(120, (index) => 130 - index),
    },
    activity: 'idle',
  },
  {
    title: 'Migrate billing to usage records',
    project: 'billing',
    branch: 'feat/usage',
    stretches: [366_480, 88_112],
    compactedBy: 'agent',
    summary: 'Invoices now read from usage records. The backfill of last quarter is half done.',
    costUsd: 3.07,
    prompts: ['Move invoices over to usage records.', 'Backfill last quarter first.'],
    files: ['billing/usage.py', 'billing/invoice.py'],
    activity: 'working',
  },
  {
    title: '重构搜索索引',
    project: '文档中心',
    branch: 'search',
    stretches: [131_870],
    costUsd: 5.66,
    prompts: ['把搜索索引改成增量更新。', '不要修改公开接口。'],
    files: ['search/index.go', 'search/segment.go'],
    window: 200_000,
    activity: 'waiting',
  },
  {
    title: 'Upgrade the design tokens',
    project: 'storefront',
    branch: 'tokens-v2',
    stretches: [243_950, 0],
    costUsd: 11.2,
    prompts: ['Replace the hard-coded colours with tokens.', 'Always keep the contrast ratio above 4.5.'],
    files: ['theme/tokens.css', 'theme/button.css'],
    activity: 'compacted',
  },
  {
    title: 'Speed up the test suite',
    project: 'shop-api',
    branch: 'ci-cache',
    stretches: [281_740, 54_230],
    compactedBy: 'countdown',
    hasPause: true,
    summary: 'Each test file rebuilt the database. test/setup.ts now copies it from a template.',
    costUsd: 1.38,
    prompts: ['The suite takes nine minutes. Find the slow part.'],
    files: ['test/setup.ts'],
    activity: 'ended',
  },
];
