// Which project a folder belongs to. Nothing here writes, least of all into the folder.

import { existsSync } from 'node:fs';
import type { Project, Workplace } from '../../rules/sessions/session';
import { type Location, locate, markOf } from './folders';
import { idFor, nameOf, pointedAt, type Registered, readProject, withoutMarks } from './registry';

/** The project that had a path last, wherever it is now. */
export const lastAt = (home: string, path: string): Registered | undefined =>
  readProject(home, pointedAt(home, 'paths', path)) ?? readProject(home, idFor(path));

/** A project as it is once it has come to a root. */
export function movedTo(project: Project, root: string): Project {
  const name = nameOf(root);
  const formerNames = [...new Set([...(project.formerNames ?? []), project.name])].filter((other) => other !== name);
  return { id: project.id, name, root, ...(formerNames.length > 0 && { formerNames }), movedFrom: project.root };
}

function newcomer(home: string, root: string): Project {
  let turn = 0;
  while (readProject(home, idFor(root, turn))) turn++;
  return { id: idFor(root, turn), name: nameOf(root), root };
}

/** The very same folder comes first. Failing that, a new folder in a project's place is that project, cloned afresh. */
export function projectAtRoot(home: string, root: string): Project {
  const [last, mark] = [lastAt(home, root), markOf(root)];
  if (last && !mark && !existsSync(root)) return withoutMarks(last);
  const resident = last?.root === root ? last : undefined;
  if (resident && (!resident.mark || resident.mark === mark)) return withoutMarks(resident);
  const same = readProject(home, pointedAt(home, 'marks', mark));
  if (same && same.mark === mark) return same.root === root ? withoutMarks(same) : movedTo(same, root);
  return resident ? withoutMarks(resident) : newcomer(home, root);
}

export function projectAt(home: string, { root, missing }: Location): Project {
  for (const path of missing) {
    const last = lastAt(home, path);
    if (last) return withoutMarks(last);
  }
  return projectAtRoot(home, root);
}

/** Folders of one name are different projects, and a repository's worktrees are one, even after they are removed. */
export const projectOf = (home: string, cwd: string): Project => projectAt(home, locate(cwd));

export function workplaceOf(home: string, cwd: string): Workplace {
  const location = locate(cwd);
  const { worktree, missing } = location;
  return { project: projectAt(home, location), worktree, isFolderGone: missing.length > 0 || undefined };
}

/** The project that some work was settled on, as it is now. */
export function projectOfWork(home: string, { project, cwd }: { project?: Project; cwd: string }): Project {
  const known = readProject(home, project?.id);
  if (known && known.root !== project?.movedFrom) return withoutMarks(known);
  return project ?? projectOf(home, cwd);
}
