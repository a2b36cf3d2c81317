import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listFolder } from '../core/store/files/read';
import { recordObservation } from '../core/store/sessions/records';
import { desktopEnv, xdotool } from '../e2e/rig/desktop';
import { program } from '../e2e/rig/programs';
import { ROOT } from '../testing/sandbox';
import { printTable, times, verdict } from './measure';

const BARE_APP = `const { app, BrowserWindow, Menu, Tray, nativeImage } = require('electron');
app.on('window-all-closed', () => {}).whenReady().then(() => {
  globalThis.tray = new Tray(nativeImage.createFromBitmap(Buffer.alloc(1024, 255), { width: 16, height: 16 }));
  tray.setContextMenu(Menu.buildFromTemplate([{ role: 'quit' }]));
  new BrowserWindow().loadURL('data:text/html,<title>Bare</title>');
});`;
const IDLE_SECONDS = 65;
const TICKS_PER_SECOND = 100;

const proc = (pid, file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
const family = (pid) => [
  pid,
  ...readdirSync(`/proc/${pid}/task`)
    .flatMap((task) => proc(pid, `task/${task}/children`).split(' ').filter(Boolean))
    .flatMap(family),
];
const total = (pid, each) => family(pid).reduce((sum, member) => sum + each(member), 0);
const memoryMiB = (pid) =>
  total(pid, (member) => Number(/^Pss:\s+(\d+)/m.exec(proc(member, 'smaps_rollup'))[1]) / 1024);
const cpuTicks = (pid) =>
  total(pid, (member) =>
    proc(member, 'stat')
      .split(') ')[1]
      .split(' ')
      .slice(11, 13)
      .reduce((sum, ticks) => sum + Number(ticks), 0),
  );
const watches = (pid) =>
  readdirSync(`/proc/${pid}/fdinfo`).flatMap((file) => proc(pid, `fdinfo/${file}`).match(/^inotify/gm) ?? []).length;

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

export async function tray(box) {
  const bare = await inTray(box, box.write(join(box.root, 'bare.cjs'), BARE_APP), 'Bare', memoryMiB);
  for (let index = 0; index < 200; index++) box.transcript(`old-${index}`).title('Earlier').reply(1000);
  for (let index = 0; index < 8; index++) box.finishTurn(`s${index}`, 100_000);
  box.cli(['install']);
  const logBytes = () =>
    listFolder(join(box.home, 'logs')).reduce((sum, name) => sum + statSync(join(box.home, 'logs', name)).size, 0);

  await inTray(box, ROOT, 'Tidemark', async (pid) => {
    const before = cpuTicks(pid);
    await sleep(IDLE_SECONDS * 1000);
    const [cpu, memory] = [((cpuTicks(pid) - before) / TICKS_PER_SECOND / IDLE_SECONDS) * 100, memoryMiB(pid)];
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
