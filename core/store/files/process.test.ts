import os from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';

/** The module as a process on a Mac would load it. */
async function onMac(hostname, setUpAt) {
  vi.resetModules();
  vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  vi.spyOn(os, 'hostname').mockReturnValue(hostname);
  vi.doMock('node:fs', () => ({
    existsSync: () => setUpAt !== undefined,
    statSync: () => ({ birthtimeMs: setUpAt }),
    readFileSync: undefined,
    readlinkSync: undefined,
  }));
  onTestFinished(() => vi.restoreAllMocks());
  const loaded = await import('./process');
  return { ...loaded, space: loaded.pidSpace() };
}

test('a Mac that changes network still knows its own dead process, and no other Mac’s', async () => {
  const killed = { pid: 2 ** 30, pidSpace: (await onMac('ana.local', 1)).space };
  expect((await onMac('dhcp-7.office', 1)).stillRuns(killed, Date.now())).toBe(false);
  expect((await onMac('ana.local', 2)).stillRuns(killed, Date.now())).toBeUndefined();
});

test('without a date of setting up, host names tell Macs apart', async () => {
  expect((await onMac('ana.local')).space).not.toBe((await onMac('bo.local')).space);
});
