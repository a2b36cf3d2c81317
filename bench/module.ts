// What the plugin module costs the real Claude Code while it waits at its prompt.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { claudeClient } from '../e2e/rig/claude';
import { startMockApi } from '../e2e/rig/mock-api';
import { createSandbox } from '../testing/sandbox';
import { median, printTable } from './measure';
import { memoryMiB, shareOfCore } from './processes';

const PAIRS = 3;
const SETTLING_SECONDS = 40;
const IDLE_SECONDS = 90;

async function startClient(api, isConnected) {
  const box = createSandbox();
  const claude = claudeClient(box, api);
  if (isConnected) box.cli(['install']);
  await claude.start();
  await claude.turn('Hello.');
  const hasModule = () =>
    Object.keys(box.sidecar()).some((id) => existsSync(join(box.home, 'sessions', id, 'report.json')));
  if (isConnected && !hasModule()) throw new Error('The module did not load.');
  return { box, claude, isConnected };
}

/** All the clients idle side by side, so that they meet the same noise. */
export async function idleModule() {
  const [api, clients] = [await startMockApi(), []];
  try {
    for (let index = 0; index < 2 * PAIRS; index++) clients.push(await startClient(api, index % 2 === 1));
    await sleep(SETTLING_SECONDS * 1000);
    const requests = api.requests.length;
    const results = await Promise.all(
      clients.map(async ({ claude, isConnected }) => {
        const pid = claude.pid();
        return { isConnected, cpu: await shareOfCore(pid, IDLE_SECONDS), memory: memoryMiB(pid) };
      }),
    );
    const [alone, connected] = [false, true].map((side) => {
      const own = results.filter(({ isConnected }) => isConnected === side);
      return { cpu: median(own.map(({ cpu }) => cpu)), memory: median(own.map(({ memory }) => memory)) };
    });
    const row = (name, { cpu, memory }) => [name, `${cpu.toFixed(2)}%`, `${memory.toFixed(0)} MiB`];
    printTable(
      `Claude Code at its prompt for ${IDLE_SECONDS} s, in which the model was sent ${api.requests.length - requests} requests`,
      ['Client', 'Share of a core', 'Memory'],
      [
        row('Alone', alone),
        row('With Tidemark', connected),
        row('The difference', { cpu: connected.cpu - alone.cpu, memory: connected.memory - alone.memory }),
      ],
    );
  } finally {
    await Promise.all(clients.map(({ box, claude }) => claude.close().then(() => box.remove())));
    api.close();
  }
}
