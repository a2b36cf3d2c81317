// What Biome cannot see: folders that import each other, and an agent that is known outside its own folders.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { PROFILES } from '../core/agents/profiles';

const [root = '.'] = process.argv.slice(2);
const AGENT_LISTS = ['core/agents/index.ts', 'core/agents/profiles.ts'];

const sources = ['core', 'hooks', 'main', 'renderer'].flatMap((top) =>
  readdirSync(join(root, top), { recursive: true, encoding: 'utf8' })
    .filter((name) => /(?<!\.test)\.tsx?$/.test(name))
    .map((name) => `${top}/${name.replaceAll('\\', '/')}`),
);

const importsOf = (file: string): string[] =>
  [...readFileSync(join(root, file), 'utf8').matchAll(/(?:from |import ?\(?)'(\.[^']*)'/g)].map(([, path = '']) => {
    const target = posix.join(posix.dirname(file), path);
    return sources.includes(`${target}/index.ts`) ? `${target}/index.ts` : `${target}.ts`;
  });

/** A folder on a floor of `core/`, or a feature of the service. A loose file there is a subject of its own. */
const subjectOf = (file: string): string | undefined => /^(core\/\w+|main\/service)\/[^/]+/.exec(file)?.[0];

const faults: string[] = [];
const needs = new Map<string, Set<string>>();
for (const file of sources) {
  for (const target of importsOf(file)) {
    const [from, to] = [subjectOf(file), subjectOf(target)];
    if (from && to && from !== to) needs.set(from, (needs.get(from) ?? new Set<string>()).add(to));
    const agent = PROFILES.find(({ id }) => target.startsWith(`core/agents/${id}/`));
    const mayKnow = [...AGENT_LISTS, `core/agents/${agent?.id}/`, `hooks/${agent?.id}/`];
    if (agent && !mayKnow.some((place) => file.startsWith(place)))
      faults.push(`${file} imports ${target}. Outside its own folders, nothing knows an agent by name.`);
  }
}

const cleared = new Set<string>();
function visit(subject: string, trail: string[]): void {
  if (trail.includes(subject))
    faults.push(`These import each other: ${[...trail.slice(trail.indexOf(subject)), subject].join(' → ')}`);
  if (trail.includes(subject) || cleared.has(subject)) return;
  for (const next of needs.get(subject) ?? []) visit(next, [...trail, subject]);
  cleared.add(subject);
}
for (const subject of needs.keys()) visit(subject, []);

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
