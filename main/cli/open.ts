import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/rules/time';
import type { Environment } from '../../core/rules/values';
import { readText, statIfExists } from '../../core/store/files/read';
import { alreadyRunning, runningInstance } from '../service/runtime/instance';
import type { Command, Invocation } from './command';
import { hasDisplay } from './display';
import { runServer, STOP_SIGNALS } from './serve';

const DOWNLOAD_PATIENCE = 4 * SECOND;
const START_UP = 10 * SECOND;

const electronPackage = (): string => dirname(require.resolve('electron/package.json'));

/** Importing the package would do this too, but would block for as long as its download takes. */
function findElectron(env: Environment): string | undefined {
  if (process.versions.electron) return process.execPath;
  const name = readText(join(electronPackage(), 'path.txt')) ?? 'electron';
  const path = join(env.ELECTRON_OVERRIDE_DIST_PATH || join(electronPackage(), 'dist'), name);
  return statIfExists(path) && path;
}

/** Resolves when the download has ended, well or badly. */
function downloadElectron(env: Environment): Promise<unknown> {
  const installer = spawn(process.execPath, [join(electronPackage(), 'install.js')], { env, stdio: 'ignore' });
  process.on('exit', () => installer.kill());
  return once(installer, 'exit');
}

/** Resolves when the app has quit, to whether it had started at all. */
async function runElectron(electron: string, { outDir, env }: Invocation): Promise<boolean> {
  // Chromium's sandbox refuses to run as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const startedAt = performance.now();
  const app = spawn(electron, [dirname(outDir), ...flags], {
    stdio: 'inherit',
    env: { ...env, ELECTRON_RUN_AS_NODE: undefined },
  });
  for (const signal of STOP_SIGNALS) process.on(signal, () => app.kill(signal));
  const [code] = await once(app, 'exit').catch(() => [1]);
  return code === 0 || app.killed || performance.now() - startedAt > START_UP;
}

/** Runs the desktop app until it quits or, failing that, says why in one line and serves the dashboard. */
export async function openApp(invocation: Invocation): Promise<undefined> {
  const { env, home } = invocation;
  const running = runningInstance(home);
  if (running?.url) throw alreadyRunning(running);
  const serveBecause = (reason: string, until?: Promise<unknown>): Promise<boolean> => {
    console.error(`${reason}, so Tidemark runs in your browser instead.`);
    return runServer(invocation, { until });
  };

  if (!hasDisplay(env)) return void (await serveBecause('There is no display'));
  if (!findElectron(env)) {
    const download = downloadElectron(env);
    const isSlow = (await Promise.race([download, sleep(DOWNLOAD_PATIENCE, 'slow')])) === 'slow';
    const arrival = download.then(() => findElectron(env) ?? new Promise(() => {}));
    if (isSlow && (await serveBecause('Electron is still downloading (the window opens when it is here)', arrival)))
      return;
  }
  const electron = findElectron(env);
  if (!electron) await serveBecause('Electron could not be downloaded');
  else if (!(await runElectron(electron, invocation))) await serveBecause('Electron does not start on this machine');
}

export const open: Command = { summary: 'Open the app', examples: { open: 'Open it' }, run: openApp };
