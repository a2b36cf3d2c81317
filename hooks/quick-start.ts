// Runs a hook's bundle from V8's code cache. Compiling it afresh would be a third of all that the hook costs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { pathIn, resolveHome } from '../core/store/files/home';
import { writeAtomic } from '../core/store/files/write';

/** Set by the build. V8 checks only a source's length, so the cache starts with the source's hash. */
declare const BUNDLE: { file: string; hash: string };

// Each event has its own cache, because a cache holds only the functions that have run.
const [event = 'hook', installedFor] = process.argv.slice(2);
const cachePath = pathIn(
  resolveHome(process.env, installedFor),
  'cache',
  `${BUNDLE.file}-${event}-${process.versions.v8}`,
);

function readCache(): Buffer | undefined {
  try {
    const cache = readFileSync(cachePath);
    return cache.toString('latin1', 0, BUNDLE.hash.length) === BUNDLE.hash
      ? cache.subarray(BUNDLE.hash.length)
      : undefined;
  } catch {
    return undefined;
  }
}

const filename = join(__dirname, BUNDLE.file);
const cachedData = readCache();
const script = new Script(readFileSync(filename, 'utf8'), {
  filename,
  cachedData,
});
script.runInThisContext()(require, __dirname);

try {
  if (!cachedData || script.cachedDataRejected) {
    writeAtomic(cachePath, Buffer.concat([Buffer.from(BUNDLE.hash), script.createCachedData()]), { durable: true });
  }
} catch {
  // Without a cache the hook is only slower.
}
// Hooks are synchronous, and an orderly shutdown takes another millisecond.
process.exit(0);
