import type { Environment } from '../values';

/** Starts a program that outlives this process and holds none of its pipes, so that nobody waits for it. */
export function startDetached(
  [command = '', ...args]: readonly string[],
  env: Environment,
  onError: (error: Error) => void,
): void {
  // Loaded only when needed: the import alone is a tenth of a hook's run time.
  const { spawn } = process.getBuiltinModule('node:child_process');
  spawn(command, args, { detached: true, stdio: 'ignore', windowsHide: true, env }).on('error', onError).unref();
}
