import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{core,hooks,main,renderer}/**/*.test.{ts,tsx}'],
    setupFiles: ['testing/setup.ts'],
    testTimeout: 60_000,
  },
});
