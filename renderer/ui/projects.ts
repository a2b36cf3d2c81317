import type { Project } from '../../core/rules/sessions/session';

/** Names for a menu, by id. Projects that share a name also show where they are. */
export function projectOptions(projects: readonly Project[]): Record<string, string> {
  const isShared = (name: string): boolean => projects.filter((other) => other.name === name).length > 1;
  return Object.fromEntries(projects.map(({ id, name, root }) => [id, isShared(name) ? `${name} (${root})` : name]));
}
