import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from '../command';
import { openApp } from '../open';
import { seedDemo } from './seed';

export const demo: Command = {
  summary: 'Open the app on sample sessions',
  details: 'They live in a throwaway home. It keeps the terminal, and removes them when you quit or press Ctrl-C.',
  examples: { demo: 'Look around without connecting an agent' },
  async run(invocation) {
    const root = mkdtempSync(join(tmpdir(), 'tidemark-demo-'));
    try {
      const { home, env: sampleEnv, sessions } = seedDemo(root, invocation.outDir);
      setInterval(() => Promise.allSettled(sessions.map((session) => session.answer())), 500).unref();
      const withoutLark = Object.entries(invocation.env).filter(([name]) => !name.startsWith('LARK_'));
      console.log(`These are sample sessions. They live in ${root}, which is removed when you quit or press Ctrl-C.`);
      await openApp(
        {
          ...invocation,
          home,
          env: { ...Object.fromEntries(withoutLark), ...sampleEnv },
        },
        { waits: true },
      );
      return undefined;
    } finally {
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    }
  },
};
