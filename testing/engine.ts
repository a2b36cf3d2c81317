// Claude Code as its plugin module sees it, in memory and on a clock that the test drives.
import { setImmediate as settle } from 'node:timers/promises';
import { vi } from 'vitest';

export async function loadModule({ env = {}, files: given = {}, folders = [] } = {}) {
  const files = new Map(Object.entries(given));
  const [hooks, background] = [new Map(), []];
  let [timers, now] = [[], 0];
  const read = (path) => {
    if (!files.has(path)) throw new Error(`No such file: ${path}`);
    return files.get(path);
  };
  const remove = (path) => {
    read(path);
    files.delete(path);
  };
  const $ = {
    plugin: { root: '/plugin' },
    process: { run: vi.fn(() => Promise.reject(new Error('No such program'))) },
    env: { get: async (name) => env[name] },
    clock: {
      now: async () => now,
      every: (ms, run) => timers.push({ at: now + ms, run, every: ms }),
      after: (ms, run) => timers.push({ at: now + ms, run }),
    },
    fs: {
      exists: async (path) => files.has(path) || folders.includes(path),
      read: async (path) => read(path),
      write: async (path, text) => void files.set(path, text),
      async rename(from, to) {
        files.set(to, read(from));
        remove(from);
      },
      remove: async (path) => remove(path),
    },
    session: {
      id: vi.fn(async () => 'a'),
      root: async () => '/shop',
      model: vi.fn(async () => 'opus'),
      usage: vi.fn(async () => ({ context: { window: 200_000 } })),
      compact: vi.fn(async () => ({})),
      waitUntil: (work) => void background.push(work),
    },
  };

  // The module keeps its state at the top level, so each test needs its own copy. A query gives it one without
  // resetting the modules that other test files share.
  const { register } = await import(/* @vite-ignore */ `../hooks/claude-code/module.ts?${crypto.randomUUID()}`);
  register((name, hook) => hooks.set(name, hook));

  return {
    $,
    files,
    folders,
    /** Gives `{ passedOn }` if the hook left the event to the client. */
    async fire(name, event = {}) {
      const result = await hooks.get(name)($, event, async (passedOn) => ({ passedOn }));
      await Promise.all(background.splice(0));
      return result;
    },
    async wait(seconds) {
      for (let second = 0; second < seconds; second++) {
        now += 1000;
        const due = timers.filter(({ at }) => at <= now);
        timers = timers.filter((timer) => timer.every || !due.includes(timer));
        for (const timer of due) {
          timer.at += timer.every;
          timer.run();
        }
        await settle();
      }
    },
  };
}
