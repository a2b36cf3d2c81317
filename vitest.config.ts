import { defineConfig } from 'vitest/config';

// Vitest needs this to print a failure, and Node 20 lacks it.
Map.groupBy ??= (items, keyOf) =>
  [...items].reduce((groups, item) => groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]), new Map());

export default defineConfig({
  test: {
    include: ['{core,hooks,main,renderer}/**/*.test.{ts,tsx}'],
    setupFiles: ['testing/setup.ts'],
    testTimeout: 60_000,
  },
});
