import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const cache =
  process.env.TIDEMARK_TEST_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'tidemark-tests');

/** A missing program is a failure, never a skip. */
export function program(...path) {
  const file = join(cache, ...path);
  if (!existsSync(file)) throw new Error(`${file} is missing. Run e2e/rig/setup.sh.`);
  return file;
}

/** One headless run, with nothing on its input. */
export function runToEnd(binary, args, options) {
  const run = promisify(execFile)(binary, args, options);
  run.child.stdin.end();
  return run;
}
