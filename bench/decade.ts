import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULTS } from '../core/rules/settings/schema';
import { DAY, localDate } from '../core/rules/time';
import { memoryDir } from '../core/store/memory/files';
import { rollOver } from '../core/store/memory/roll-over';
import { projectOf } from '../core/store/projects/identify';
import { launchElectron } from '../e2e/rig/desktop';
import { createSandbox, WORKER } from '../testing/sandbox';
import { liveTenYears, PROJECTS, RECORDS } from './decade-home';
import { furnish, hookCases } from './hooks';
import { grow, MB, median, paired, printTable, times, verdict } from './measure';
import { timeOf } from './window';

const MIB = 1024 * 1024;
const ms = (time) => `${time.toFixed(0)} ms`;

async function openScreens(box) {
  const start = Date.now();
  const app = await launchElectron(box.env);
  try {
    const page = await app.firstWindow();
    await page.waitForLoadState('domcontentloaded');
    const listed = `document.body.textContent.includes('Recent ·') || document.querySelector('article')`;
    const launch = (await timeOf(page, listed)) - start;
    const open = async (screen, condition) => {
      const pressed = await page.evaluate(`location.hash = '/${screen}'; Date.now()`);
      return (await timeOf(page, condition)) - pressed;
    };
    const memory = await open('memory', `document.querySelector('[data-testid=preview]')`);
    return { launch, memory, sessions: await open('sessions', listed) };
  } finally {
    await app.close();
  }
}

async function printScreens(homes) {
  const runs = homes.map(() => []);
  for (let round = 0; round < 6; round++)
    for (const [index, box] of homes.entries()) runs[index].push(await openScreens(box));
  const screens = { launch: 'Sessions, from launching the app', sessions: 'Sessions', memory: 'Memory' };
  const rows = Object.entries(screens).map(([key, name]) => {
    const [fresh, old] = runs.map((each) => median(each.slice(1).map((run) => run[key])));
    return [name, ms(fresh), ms(old), `1 s: ${verdict(old <= 1000)}`];
  });
  printTable('Until a screen is open', ['Screen', 'New home', 'Ten years', 'Target'], rows);
}

export async function decade(old) {
  const fresh = createSandbox();
  try {
    for (const box of [fresh, old]) {
      furnish(box, 0);
      grow(box, 'bench', MB);
    }
    liveTenYears(old);
    const [freshCases, oldCases] = [fresh, old].map(hookCases);
    const rows = oldCases.map(([name, , subject], index) => {
      const { ms: time, baselineMs, ratio } = paired(subject, freshCases[index][2], 41);
      return [name, ms(baselineMs), ms(time), times(ratio), `1.05×: ${verdict(ratio <= 1.05)}`];
    });
    // The hooks left a job, and the screens come before the worker has tidied anything.
    for (const { home } of [fresh, old]) rmSync(join(home, 'capture'), { recursive: true, force: true });
    await printScreens([fresh, old]);
    const worker = paired(...[old, fresh].map(({ env }) => ({ args: [WORKER], env })), 9);
    printTable(
      `Hooks, with ${RECORDS.toLocaleString('en-US')} records in ${PROJECTS.toLocaleString('en-US')} projects`,
      ['Hook', 'New home', 'Ten years', 'Ratio', 'Target'],
      [
        ...rows,
        [
          'The worker, clearing its share of the backlog (not waited for)',
          ms(worker.baselineMs),
          ms(worker.ms),
          times(worker.ratio),
          '',
        ],
      ],
    );
  } finally {
    await fresh.remove();
  }
}

export function aging(box) {
  const { home, env } = box;
  const place = { home, env, settings: DEFAULTS, project: projectOf(home, box.project) };
  const date = localDate(Date.now() - 30 * DAY);
  const line = (index) => `${String(index).padStart(7, '0')} ${'word '.repeat(16)}\n`;
  const lines = (bytes, start) =>
    Array.from(
      { length: Math.floor((bytes - 100) / (start + line(0)).length) },
      (_, index) => start + line(index),
    ).join('');
  const shapes = {
    'Dated entries': (bytes) => lines(bytes, `- ${date} `),
    'A log under one heading': (bytes) => `## ${date}\n${lines(bytes, '')}`,
  };
  const timed = (text) => {
    rmSync(memoryDir(place), { recursive: true, force: true });
    const path = box.write(join(memoryDir(place), 'now.md'), text);
    const start = performance.now();
    rollOver(place, [], Date.now());
    const elapsed = performance.now() - start;
    if (statSync(path).size > 0) throw new Error('Not aged');
    return elapsed;
  };
  const rows = Object.entries(shapes).map(([name, make]) => {
    const results = [1, 4, 16].map((size) => make(size * MIB)).map((text) => median([text, text, text].map(timed)));
    // Sixteen times the text. Half as much again is allowed for the garbage collector.
    const ratio = results[2] / results[0];
    return [name, ...results.map(ms), `${times(ratio)}, at most 24×: ${verdict(ratio <= 24)}`];
  });
  printTable('Ageing a memory file into the archive', ['Text', '1 MiB', '4 MiB', '16 MiB', 'Growth'], rows);
}
