import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { utimesSync } from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { IS_WINDOWS } from '../../../testing/sandbox';
import { sandbox } from '../../../testing/unit';
import { HOUR, MINUTE } from '../../rules/time';

/** The modules as a process on a Mac, which was switched on a day ago, would load them. */
async function onMac(hostname = 'a.local', setUpAt = undefined) {
  vi.resetModules();
  vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  vi.spyOn(os, 'hostname').mockReturnValue(hostname);
  vi.spyOn(os, 'uptime').mockReturnValue(86_400);
  const isSetUpFile = (path) => path.endsWith('.AppleSetupDone');
  vi.doMock('node:fs', async (original) => {
    const fs = await original();
    return {
      ...fs,
      existsSync: (path) => (isSetUpFile(path) ? setUpAt !== undefined : fs.existsSync(path)),
      statSync: (path, options) => (isSetUpFile(path) ? { birthtimeMs: setUpAt } : fs.statSync(path, options)),
    };
  });
  onTestFinished(() => {
    vi.restoreAllMocks();
    vi.doUnmock('node:fs');
    vi.resetModules();
  });
  const loaded = { ...(await import('./process')), ...(await import('./reused-pids')), ...(await import('./lock')) };
  return { ...loaded, space: loaded.pidSpace() };
}

test('a Mac that changes network still knows its own dead process, and no other Mac’s', async () => {
  const killed = { pid: 2 ** 30, pidSpace: (await onMac('a.local', 1)).space };
  expect((await onMac('dhcp-7.office', 1)).stillRuns(killed, Date.now())).toBe(false);
  expect((await onMac('a.local', 2)).stillRuns(killed, Date.now())).toBeUndefined();
});

test('without a date of setting up, host names tell Macs apart', async () => {
  expect((await onMac('a.local')).space).not.toBe((await onMac('b.local')).space);
});

describe.skipIf(IS_WINDOWS)('on a Mac, a pid that some other process now has', () => {
  test('is dead if it was seen before the last boot, though the agent noted a start', async () => {
    const { stillRuns } = await onMac();
    const seen = { pid: process.pid, pidStart: 'Mon Dec 28 09:00:00 2026' };
    expect(stillRuns(seen, Date.now() - 25 * HOUR)).toBe(false);
    expect(stillRuns(seen, Date.now())).toBe(true);
  });

  test('is dead once ps has said that it started later', async () => {
    const { stillRuns, checkDoubtfulPids } = await onMac();
    const other = spawn('/bin/cat');
    onTestFinished(() => other.kill());
    await once(other, 'spawn');
    expect(stillRuns({ pid: other.pid }, Date.now() - HOUR)).toBe(true);
    await checkDoubtfulPids();
    expect(stillRuns({ pid: other.pid }, Date.now() - HOUR)).toBe(false);
    expect(stillRuns({ pid: other.pid }, Date.now())).toBe(true);
  });

  test('does not bring back a process that was seen to be gone', async () => {
    const { stillRuns } = await onMac();
    const [gone, seenAt] = [{ pid: 2 ** 30 }, Date.now() - MINUTE];
    expect(stillRuns(gone, seenAt)).toBe(false);
    vi.spyOn(process, 'kill').mockReturnValue(true);
    expect(stillRuns(gone, seenAt)).toBe(false);
  });

  test('holds a lock that must be renewed only until it is overdue', async () => {
    const { isLocked, space } = await onMac();
    const box = sandbox();
    const isHeldBy = (lock, claim, age) => {
      const at = new Date(Date.now() - age);
      utimesSync(box.write(join(box.home, 'locks', lock, claim), ''), at, at);
      return isLocked(box.home, lock, { unseenLeaseMs: MINUTE });
    };
    expect(isHeldBy('renewed', `${process.pid}-a--${space}@`, 0)).toBe(true);
    expect(isHeldBy('overdue', `${process.pid}-a--${space}@`, HOUR)).toBe(false);
    expect(isHeldBy('from-0.1.0', `${process.pid}-a-@`, HOUR)).toBe(true);
  });
});
