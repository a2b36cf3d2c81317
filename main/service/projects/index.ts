import type { Project, Session } from '../../../core/rules/sessions/session';
import { type Place, placeOf } from '../../../core/store/memory/files';
import { knownProjects } from '../../../core/store/memory/ledger';
import type { Context } from '../runtime/context';

/** The projects that pages may name. They do so by id, so no path from a page reaches the disk. */
export class Projects {
  constructor(
    private readonly context: Context,
    private readonly sessions: () => readonly Session[],
  ) {}

  /** Those with the latest sessions come first. */
  list(): Project[] {
    const active = this.sessions()
      .toSorted((a, b) => b.activeAt - a.activeAt)
      .flatMap(({ project }) => project ?? []);
    return [
      ...new Map([...active, ...knownProjects(this.context.home)].map((project) => [project.id, project])).values(),
    ];
  }

  place(projectId: string): Place {
    const project = this.list().find(({ id }) => id === projectId);
    if (!project) throw new Error('That project is no longer known.');
    return placeOf(this.context, project);
  }
}
