// The real 0.1.0, built from git history by its own scripts.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { hashOf } from '../core/rules/hash';
import { acquireLock } from '../core/store/files/lock';
import { ROOT } from './sandbox';

const COMMIT = 'ca0220e';

function build(cache, target) {
  if (spawnSync('git', ['cat-file', '-e', `${COMMIT}^{commit}`], { cwd: ROOT }).status !== 0)
    throw new Error(`Release 0.1.0 (${COMMIT}) is not in this checkout's history. Run "git fetch --unshallow".`);
  const source = mkdtempSync(join(cache, 'source-'));
  try {
    execFileSync('git', ['archive', '--output', join(source, 'source.tar'), COMMIT], { cwd: ROOT });
    execFileSync('tar', ['-xf', 'source.tar'], { cwd: source });
    symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'), 'junction');
    // The test runner's NODE_ENV would make it a development build.
    const env = { ...process.env, NODE_ENV: 'production' };
    execFileSync('npm', ['run', '--silent', 'build'], { cwd: source, env, stdio: 'pipe' });
    rmSync(join(source, 'node_modules'));
    // In one step, so that a killed build is never taken for a whole one.
    renameSync(source, target);
  } finally {
    rmSync(source, { recursive: true, force: true });
  }
}

/** Returns its `out` folder. The first caller builds it, and the others wait. */
export function releasedBuild() {
  const cache = join(tmpdir(), `tidemark-released-${userInfo().uid}`);
  const target = join(cache, `${COMMIT}-${hashOf(readFileSync(join(ROOT, 'package-lock.json'), 'utf8'))}`);
  mkdirSync(cache, { recursive: true, mode: 0o700 });
  const release = acquireLock(cache, 'build', { waitMs: 300_000 });
  if (!release) throw new Error(`Another build of 0.1.0 in ${cache} has not finished.`);
  try {
    if (!existsSync(target)) build(cache, target);
  } finally {
    release();
  }
  return join(target, 'out');
}
