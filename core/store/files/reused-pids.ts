// Outside Linux, only another program can tell when a process started. That is too slow for hooks, so the app asks.
import { execFile } from 'node:child_process';
import { agesIn, askForAges } from '../../rules/systems';
import { SECOND } from '../../rules/time';
import { noteUnusedAt, takeDoubtfulPids } from './process';

/** Lets `stillRuns` see through the pids that it has had to take on trust. If the system will not say, the trust stands. */
export async function checkDoubtfulPids(): Promise<void> {
  const pids = takeDoubtfulPids();
  if (pids.length === 0) return;
  const [program, ...args] = askForAges(pids, process.platform);
  const askedAt = Date.now();
  const printed = await new Promise<string>((resolve) => {
    // Both programs fail if one of the processes has gone, and still print the others.
    execFile(program, args, { timeout: 10 * SECOND, windowsHide: true }, (_, output) => resolve(output)).stdin?.end();
  }).catch(() => '');
  for (const [pid, age] of agesIn(printed)) noteUnusedAt(pid, askedAt - age);
}
