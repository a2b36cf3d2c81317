import { Failed } from '../../rules/failures/failed';
import type { Environment } from '../../rules/values';

/** Starts a program that outlives this process and holds none of its pipes, so that nobody waits for it. */
export function startDetached([command = '', ...args]: readonly string[], env: Environment, input?: number): void {
  // Loaded only when needed: the import alone is a tenth of a hook's run time.
  const { spawn } = process.getBuiltinModule('node:child_process');
  const child = spawn(command, args, {
    detached: true,
    stdio: [input ?? 'ignore', 'ignore', 'ignore'],
    windowsHide: true,
    env,
  });
  // The error event would come after a hook has exited, so failure is read from the missing pid.
  child.on('error', () => {}).unref();
  if (child.pid === undefined) throw new Failed({ code: 'not-started', command });
}
