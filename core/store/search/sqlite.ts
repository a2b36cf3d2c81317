// Finds SQLite. It is a native library, so it cannot be bundled, and may be missing or refuse to load.

import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import type Libsql from 'libsql';
import { Failed } from '../../rules/failures/failed';
import { copyChanged } from '../files/copy';
import { pathIn } from '../files/home';

const beside = (): NodeJS.Require => createRequire(import.meta.url);

/** Installed scripts are far from Tidemark's own packages, and outlive them, so they have a copy. */
const copyFolder = (home: string): string => pathIn(home, 'agents', 'sqlite');

export function loadSqlite(home: string): typeof Libsql {
  const causes: string[] = [];
  for (const load of [beside(), createRequire(join(copyFolder(home), 'index.js'))]) {
    try {
      return load('libsql');
    } catch (error) {
      causes.push((error as Error).message.split('\n')[0] ?? '');
    }
  }
  const detail = causes.find((cause) => !cause.includes("module 'libsql'"));
  throw new Failed({ code: 'no-sqlite', detail });
}

function loadedWith(module: NodeJS.Module | undefined, found = new Set<NodeJS.Module>()): Set<NodeJS.Module> {
  if (!module || found.has(module)) return found;
  found.add(module);
  for (const child of module.children) loadedWith(child, found);
  return found;
}

/** Copies the packages that loading it takes on this machine. Where it does not load, there is nothing to copy. */
export function installSqlite(home: string): void {
  const load = beside();
  try {
    load('libsql');
  } catch {
    return;
  }
  const folders = [...loadedWith(load.cache[load.resolve('libsql')])].flatMap(
    ({ filename }) => /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(filename)?.[0] ?? [],
  );
  for (const folder of new Set(folders)) {
    const name = folder.slice(folder.lastIndexOf(`${sep}node_modules${sep}`));
    copyChanged(folder, join(copyFolder(home), name), ['node_modules']);
  }
}
