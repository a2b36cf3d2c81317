import { expect, test, vi } from 'vitest';
import { answerRequest } from './protocol';

test('an agent that cannot trim refuses a trim, and makes no summary instead', async () => {
  const files = { take: async () => JSON.stringify({ id: 'r', expiresAt: 2, method: 'trim' }), put: vi.fn() };
  const agent = { now: () => 1, isBusy: () => false, size: () => 1000, compact: vi.fn(async () => {}) };
  await answerRequest((file) => file, files, agent);
  expect(files.put.mock.calls.map(([, text]) => JSON.parse(text))).toMatchObject([
    { result: 'failed', failure: { code: 'trim-unsafe' } },
  ]);
  expect(agent.compact).not.toHaveBeenCalled();
});
