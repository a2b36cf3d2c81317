import type { Project } from '../../core/rules/sessions/session';

/** Names for a menu, by id. Projects that share a name also show where they are. */
export function projectOptions(projects: readonly Project[]): Record<string, string> {
  const counts = new Map<string, number>();
  for (const { name } of projects) counts.set(name, (counts.get(name) ?? 0) + 1);
  const isShared = (name: string): boolean => counts.get(name) !== 1;
  return Object.fromEntries(projects.map(({ id, name, root }) => [id, isShared(name) ? `${name} (${root})` : name]));
}
