// Each bundle leaves the bundler's list of the libraries in it. This turns those lists into the notices that ship.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

interface Library {
  name: string;
  version: string;
  identifier?: string;
  text?: string;
}

const NOTICES = 'THIRD-PARTY-NOTICES.txt';

const filesIn = (folder: string): string[] => readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
const lists = filesIn('out').filter((path) => path.endsWith('licenses.json'));

/** For a library that has no licence file: the copyright comments that its scripts begin with. */
function headersOf(name: string): string[] {
  const folder = join('node_modules', name);
  const scripts = filesIn(folder).filter((path) => path.endsWith('.js'));
  const headers = scripts.map((path) =>
    /^\/\/ Copyright.*\n(\/\/.*\n)*/m.exec(readFileSync(join(folder, path), 'utf8')),
  );
  return [...new Set(headers.flatMap((header) => header?.[0].replace(/^\/\/ ?/gm, '') ?? []))];
}

function noticeOf({ name, version, identifier, text }: Library): string {
  if (!identifier && !text) throw new Error(`${name} is bundled, and names no licence.`);
  return `${name} ${version}\n\n${text ?? [`Licensed under ${identifier}.`, ...headersOf(name)].join('\n\n')}\n`;
}

function writeNotices(folder: string, from: readonly string[]): void {
  const libraries = from.flatMap((path): Library[] => JSON.parse(readFileSync(join('out', path), 'utf8')));
  const notices = [...new Set(libraries.map(noticeOf))].sort();
  writeFileSync(
    join(folder, NOTICES),
    ['Tidemark includes these libraries.\n', ...notices].join(`\n${'-'.repeat(80)}\n`),
  );
}

writeNotices('out', lists);
// The plugin can be copied by itself, and has the worker's scripts in it.
writeNotices(
  'out/plugin',
  lists.filter((path) => /^(plugin|worker)[\\/]/.test(path)),
);
for (const path of lists) rmSync(join('out', path));
