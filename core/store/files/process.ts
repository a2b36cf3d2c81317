import { readFileSync } from 'node:fs';
import { errorCode } from '../../rules/values';

/** When a process started, in the kernel's ticks. It tells a reused pid from the original. Linux only. */
export function processStart(pid: number): string | undefined {
  if (process.platform !== 'linux') return undefined;
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return state === 'Z' ? 'exited' : fields[18];
  } catch {
    return undefined;
  }
}

export function isAlive(pid: number, start?: string): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) !== 'EPERM') return false;
  }
  const actual = processStart(pid);
  return actual !== 'exited' && (!start || !actual || actual === start);
}

export const sinceBoot = (): number => process.getBuiltinModule('node:os').uptime() * 1000;
