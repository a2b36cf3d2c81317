// Finding, fetching and starting Electron.
import { type ChildProcess, execFile, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failed } from '../../core/rules/failures/failed';
import { oneLine } from '../../core/rules/format';
import { MINUTE } from '../../core/rules/time';
import type { Environment } from '../../core/rules/values';
import { readText, statIfExists } from '../../core/store/files/read';
import { LAUNCH_REPORT, readLaunchReport } from '../service/runtime/launch-report';
import { type Invocation, misuse } from './command';
import { STOP_SIGNALS } from './serve';

const POLL_MS = 50;
const LONGEST_START = MINUTE;

const electronPackage = (): string => dirname(require.resolve('electron/package.json'));

/** Importing the package would do this too, but would block for as long as its download takes. */
export function findElectron(env: Environment): string | undefined {
  if (process.versions.electron) return process.execPath;
  const name = readText(join(electronPackage(), 'path.txt')) ?? 'electron';
  const path = join(env.ELECTRON_OVERRIDE_DIST_PATH || join(electronPackage(), 'dist'), name);
  return statIfExists(path) && path;
}

/** Electron's installer ignores proxies unless it is told otherwise, and never reads npm's setting. */
function downloadEnvironment(env: Environment): Environment {
  const proxy = env.https_proxy || env.HTTPS_PROXY || env.npm_config_https_proxy || env.http_proxy || env.HTTP_PROXY;
  if (!proxy) return env;
  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  return { ...env, ELECTRON_GET_USE_PROXY: 'true', https_proxy: address, http_proxy: address };
}

/** Resolves when the download has ended, to what the installer said if it failed. */
export function downloadElectron(env: Environment): Promise<string | undefined> {
  return new Promise((resolve) => {
    const options = { env: { ...downloadEnvironment(env), ELECTRON_GET_NO_PROGRESS: 'true' } };
    const installer = execFile(process.execPath, [join(electronPackage(), 'install.js')], options, (error, _, said) =>
      resolve(error ? oneLine(/^\w*Error\b.*/m.exec(said)?.[0] ?? error.message, 300) : undefined),
    );
    process.on('exit', () => installer.kill());
  });
}

export type Start =
  | { outcome: 'up'; app: ChildProcess; ended: Promise<unknown> }
  /** It has had the one that was running show its window. */
  | { outcome: 'handed-over' }
  /** It never got as far as Tidemark's code. */
  | { outcome: 'broken'; lastWords: string };

async function awaitStart(app: ChildProcess, reportPath: string, outputPath: string): Promise<Start> {
  const ended = once(app, 'exit').catch(() => [1]);
  for (let waited = 0; waited < LONGEST_START; waited += POLL_MS) {
    const exit = await Promise.race([ended, sleep(POLL_MS)]);
    const report = readLaunchReport(reportPath);
    if (report?.failure) throw new Failed(report.failure);
    if (report) return { outcome: 'up', app, ended };
    if (!exit) continue;
    if (app.killed) throw misuse('It was stopped before it was up.');
    if (exit[0] === 0) return { outcome: 'handed-over' };
    return { outcome: 'broken', lastWords: oneLine(readFileSync(outputPath, 'utf8').trim().split('\n')[0] ?? '', 300) };
  }
  app.kill('SIGKILL');
  throw misuse('The app was not up after a minute, and was stopped. "tidemark --foreground" shows what it prints.');
}

/** One that `isDetached` has nothing of the terminal, so that it outlives it. Signals reach it until this process exits. */
export async function startElectron(
  electron: string,
  { outDir, env }: Invocation,
  isDetached: boolean,
): Promise<Start> {
  const folder = mkdtempSync(join(tmpdir(), 'tidemark-start-'));
  const [reportPath, outputPath] = [join(folder, 'report.json'), join(folder, 'output')];
  const output = openSync(outputPath, 'w');
  const manner: SpawnOptions = isDetached
    ? { detached: true, stdio: ['ignore', output, output] }
    : { stdio: 'inherit' };
  // Chromium's sandbox refuses to run as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  try {
    const app = spawn(electron, [dirname(outDir), ...flags], {
      ...manner,
      env: { ...env, ELECTRON_RUN_AS_NODE: undefined, [LAUNCH_REPORT]: reportPath },
    });
    for (const signal of STOP_SIGNALS) process.on(signal, () => app.kill(signal));
    return await awaitStart(app, reportPath, outputPath);
  } finally {
    closeSync(output);
    rmSync(folder, { recursive: true, force: true });
  }
}
