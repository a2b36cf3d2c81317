// node scripts/smoke.mjs [FOLDER]
// Starts the app that `npm run package` left in FOLDER (dist), in a throwaway home. It must list a session, and show it
// again when it is launched a second time. The fuses refuse an inspector, so this reads the window over Chromium's port.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';

/** @import { BrowserContext, Page } from '@playwright/test' */

const PROGRAMS = [
  'linux-unpacked/tidemark',
  'linux-arm64-unpacked/tidemark',
  'mac/Tidemark.app/Contents/MacOS/Tidemark',
  'mac-arm64/Tidemark.app/Contents/MacOS/Tidemark',
  'win-unpacked/Tidemark.exe',
];
const INHERITED = /^(PATH|DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|TMPDIR|TE?MP|SystemRoot|SystemDrive|windir)$/i;
const PATIENCE = 60_000;

/** @type {(user: string) => NodeJS.ProcessEnv} */
function makeHome(user) {
  const [transcripts, APPDATA, LOCALAPPDATA] = [
    join(user, '.claude', 'projects', 'shop'),
    join(user, 'AppData', 'Roaming'),
    join(user, 'AppData', 'Local'),
  ];
  // Electron does not start on Windows without the last two.
  for (const folder of [transcripts, APPDATA, LOCALAPPDATA]) mkdirSync(folder, { recursive: true });
  const common = { sessionId: 'smoke', cwd: user, entrypoint: 'cli', timestamp: new Date().toISOString() };
  const usage = { input_tokens: 123_456, output_tokens: 0 };
  const reply = { id: 'm', role: 'assistant', content: [{ type: 'text', text: 'Done.' }], usage };
  const rows = [
    { ...common, type: 'user', uuid: '1', parentUuid: null, message: { role: 'user', content: 'Check the package.' } },
    { ...common, type: 'assistant', uuid: '2', parentUuid: '1', message: { ...reply, stop_reason: 'end_turn' } },
  ];
  writeFileSync(join(transcripts, 'smoke.jsonl'), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
  return { ...Object.fromEntries(inherited), HOME: user, USERPROFILE: user, APPDATA, LOCALAPPDATA };
}

const folder = resolve(process.argv[2] ?? 'dist');
const program = PROGRAMS.map((path) => join(folder, path)).find(existsSync);
if (!program) throw new Error(`There is no packaged app in ${folder}.`);
const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'tidemark-smoke-')));
const env = makeHome(join(root, 'a user 用户'));
// A throwaway home has no keychain, and Chromium's sandbox refuses to run as root.
const flags = ['--use-mock-keychain', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
let output = '';

/** @param {string[]} more */
const launch = (...more) => {
  const app = spawn(program, [...flags, ...more], { env, stdio: ['ignore', 'inherit', 'pipe'] });
  app.stderr.on('data', (chunk) => {
    output += chunk;
  });
  return app;
};
const first = launch('--remote-debugging-port=0');
const apps = [first];

/** @type {(app: typeof first) => boolean} */
const hasEnded = (app) => app.exitCode !== null || app.signalCode !== null;

/** @type {<Found>(what: string, look: () => Found) => Promise<NonNullable<Awaited<Found>>>} */
async function expectThat(what, look) {
  for (const end = Date.now() + PATIENCE; Date.now() < end && !hasEnded(first); await sleep(100)) {
    const found = await look();
    if (!found) continue;
    console.log(`ok: ${what}`);
    return found;
  }
  throw new Error(`Not true: ${what}.${hasEnded(first) ? ' The app has ended.' : ''}`);
}

/** @type {(context: BrowserContext) => Promise<Page | undefined>} */
async function windowWithSession(context) {
  const [page] = context.pages();
  // It may be loading.
  const text = await page?.innerText('body').catch(() => '');
  return text?.includes('Check the package.') && /123(,456|k)/.test(text) ? page : undefined;
}

try {
  const address = await expectThat('the app starts', () => /ws:\S+(?=\r?\n)/.exec(output)?.[0]);
  const browser = await chromium.connectOverCDP(address);
  const context = await expectThat('it can be read', () => browser.contexts()[0]);
  const page = await expectThat('its window lists the session', () => windowWithSession(context));
  await page.close();
  const second = launch();
  apps.push(second);
  await expectThat('a second launch hands over and exits', () => second.exitCode === 0);
  await expectThat('the first shows its window again', () => windowWithSession(context));
} catch (error) {
  console.error(output, error);
  process.exitCode = 1;
}
await Promise.all(apps.filter((app) => !hasEnded(app)).map((app) => app.kill('SIGKILL') && once(app, 'exit')));
try {
  rmSync(root, { recursive: true, force: true, maxRetries: 10 });
} catch {
  console.error(`${root} is still in use, and was left.`);
}
// A child of the app may still hold the pipe.
process.exit();
