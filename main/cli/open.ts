import { spawn } from 'node:child_process';
import { once } from 'node:events';

import { dirname } from 'node:path';
import type { Command, Invocation } from './command';

/** Runs the desktop app, and resolves when it has quit. */
export async function openApp({ outDir, env }: Invocation): Promise<void> {
  const electron: string = require('electron');
  // Chromium's sandbox refuses to run as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const app = spawn(electron, [dirname(outDir), ...flags], {
    stdio: 'inherit',
    env: { ...env, ELECTRON_RUN_AS_NODE: undefined },
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => app.kill(signal));
  const [code] = await once(app, 'exit');
  process.exitCode = code ?? 0;
}

export const open: Command = {
  summary: 'Open the app',
  run: (invocation) => openApp(invocation).then(() => undefined),
};
