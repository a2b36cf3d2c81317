import { test as base } from '@playwright/test';
import { createSandbox } from '../../testing/sandbox';
import { claudeClient } from './claude';
import { launchElectron, notifications } from './desktop';
import { startMockApi } from './mock-api';

export { expect } from '@playwright/test';

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  box: async ({}, use) => {
    const box = createSandbox();
    await use(box);
    box.remove();
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above
  api: async ({}, use) => {
    const api = await startMockApi();
    await use(api);
    api.close();
  },
  claude: async ({ box, api }, use) => {
    const client = claudeClient(box, api);
    await use(client);
    await client.close();
  },
  /** Starts the real app in the sandbox. `shown` lists the notifications since. */
  launch: async ({ box }, use) => {
    const apps = [];
    await use(async (env = {}, options = undefined) => {
      const since = Math.max(0, ...notifications().map(({ id }) => id));
      const app = await launchElectron({ ...box.env, ...env }, options);
      apps.push(app);
      return { app, page: await app.firstWindow(), shown: () => notifications(since) };
    });
    notifications();
    for (const app of apps) await app.close().catch(() => {});
  },
});
