import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasConnectionFile } from '../core/store/connections/connection';
import { listFolder } from '../core/store/files/read';
import { recordObservation } from '../core/store/sessions/records';
import { desktopEnv, xdotool } from '../e2e/rig/desktop';
import { program } from '../e2e/rig/programs';
import { SCRIBES } from '../testing/agents/scribes';
import { ROOT } from '../testing/sandbox';
import { writeConversations } from './conversations';
import { MB, printTable, times, verdict } from './measure';
import { memoryMiB, shareOfCore, watches } from './processes';

const BARE_APP = `const { app, BrowserWindow, Menu, Tray, nativeImage } = require('electron');
app.on('window-all-closed', () => {}).whenReady().then(() => {
  globalThis.tray = new Tray(nativeImage.createFromBitmap(Buffer.alloc(1024, 255), { width: 16, height: 16 }));
  tray.setContextMenu(Menu.buildFromTemplate([{ role: 'quit' }]));
  new BrowserWindow().loadURL('data:text/html,<title>Bare</title>');
});`;
const IDLE_SECONDS = 65;

/** Starts an app without a debugger, closes its window as a user would, and leaves it alone for a while. */
async function inTray(box, entry, title, work) {
  const app = spawn(program('electron', 'electron'), [entry, '--no-sandbox'], {
    env: { ...box.env, ...desktopEnv() },
    stdio: 'ignore',
  });
  try {
    // The search fails if one of the windows that Electron makes while starting goes away under it.
    await sleep(4000);
    const window = xdotool('search', '--sync', '--onlyvisible', '--name', `^${title}$`).split('\n')[0];
    xdotool('windowactivate', '--sync', window, 'key', 'ctrl+w');
    await sleep(8000);
    return await work(app.pid);
  } finally {
    app.kill();
    await once(app, 'exit');
  }
}

async function playTurns(box, from, to) {
  for (let turn = from; turn < to; turn++) {
    // A new session every 250 turns, eight at a time.
    const id = `s${Math.floor(turn / 250) + (turn % 8)}`;
    const contextTokens = 20_000 + (turn % 250) * 1000;
    const { path } = box.transcript(id).prompt('Go on.').reply(contextTokens);
    const facts = { agent: 'claude-code', transcriptPath: path, cwd: box.project, window: 1e6, pid: process.pid };
    const observation = {
      ...facts,
      at: Date.now(),
      activity: 'idle',
      measurement: { state: 'measured', contextTokens },
    };
    recordObservation(box.home, id, () => observation, console.error);
    await sleep(8);
  }
  await sleep(15_000);
}

/** All five agents connected, 40 recent sessions of each, 8 open ones, and 50 MB of older ones, all in the index. */
function settleIn(box) {
  const agents = Object.keys(SCRIBES);
  for (const agent of agents) {
    for (let index = 0; index < 40; index++) {
      const scribe = SCRIBES[agent](box, `${String(index).padStart(8, '0')}-${agent}`);
      scribe.prompt(`Where does ${agent} keep the walrus?`);
      scribe.reply(1000, 'word '.repeat(2000));
    }
  }
  writeConversations(box, 50 * MB, 'The oldest.');
  for (let index = 0; index < 8; index++) box.finishTurn(`s${index}`, 100_000);
  box.cli(['install']);
  box.cli(['install', ...agents.slice(1).map((agent) => `--${agent}`)]);
  for (const agent of agents) {
    const isIndexed = box.json('search', `${agent} walrus`).hits.length > 0;
    if (!isIndexed || !hasConnectionFile(box.home, agent)) throw new Error(`${agent} is not set up.`);
  }
}

export async function tray(box) {
  const bare = await inTray(box, box.write(join(box.root, 'bare.cjs'), BARE_APP), 'Bare', memoryMiB);
  settleIn(box);
  const logBytes = () =>
    listFolder(join(box.home, 'logs')).reduce((sum, name) => sum + statSync(join(box.home, 'logs', name)).size, 0);

  await inTray(box, ROOT, 'Tidemark', async (pid) => {
    const [cpu, memory] = [await shareOfCore(pid, IDLE_SECONDS), memoryMiB(pid)];
    printTable(
      'In the tray, with the window closed',
      ['Measure', 'Result', 'Target'],
      [
        ['Share of a core', `${cpu.toFixed(2)}%`, `0.5%: ${verdict(cpu < 0.5)}`],
        [
          `Memory, against a bare app’s ${bare.toFixed(0)} MiB`,
          `${memory.toFixed(0)} MiB, ${times(memory / bare)}`,
          `1.20×: ${verdict(memory / bare <= 1.2)}`,
        ],
      ],
    );
    const rows = [];
    for (const [from, to] of [
      [0, 1000],
      [1000, 5000],
      [5000, 10_000],
    ]) {
      await playTurns(box, from, to);
      rows.push([to.toLocaleString('en-US'), `${memoryMiB(pid).toFixed(0)} MiB`, watches(pid), `${logBytes()} bytes`]);
    }
    printTable('Over 10,000 simulated turns', ['Turns', 'Memory', 'Watchers', 'Logs'], rows);
  });
}
