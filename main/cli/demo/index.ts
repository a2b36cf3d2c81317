import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from '../command';
import { openApp } from '../open';
import { WORD_TO_SEARCH } from './samples';
import { seedDemo } from './seed';

/** They would give the samples the user's own channels. */
const CHANNEL_VARIABLE = /^(LARK|TIDEMARK_NTFY)_/;

export const demo: Command = {
  summary: 'Open the app on sample sessions',
  details: 'They live in a throwaway home. It keeps the terminal, and removes them when you quit or press Ctrl-C.',
  examples: { demo: 'Look around without connecting an agent' },
  async run(invocation) {
    const root = mkdtempSync(join(tmpdir(), 'tidemark-demo-'));
    try {
      const { home, env: sampleEnv, sessions } = seedDemo(root, invocation.outDir);
      setInterval(() => Promise.allSettled(sessions.map(async (session) => session.answer?.())), 500).unref();
      const inherited = Object.entries(invocation.env).filter(([name]) => !CHANNEL_VARIABLE.test(name));
      console.log(`These are sample sessions. They live in ${root}, which is removed when you quit or press Ctrl-C.`);
      console.log(`Try a trim, read a session’s receipts, or search for “${WORD_TO_SEARCH}” under Notes.`);
      await openApp(
        {
          ...invocation,
          home,
          env: { ...Object.fromEntries(inherited), ...sampleEnv },
        },
        { waits: true },
      );
      return undefined;
    } finally {
      rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    }
  },
};
