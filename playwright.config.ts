import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'e2e',
  // The tests share one desktop and its notification daemon.
  workers: 1,
  // A flaky test is a failing one.
  retries: 0,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
});
