import type { Handlers } from '../../../core/rules/api/contract';
import { Failed } from '../../../core/rules/failures/failed';
import type { Project } from '../../../core/rules/sessions/session';
import { knownProjects } from '../../../core/store/projects/projects';
import type { Context } from '../runtime/context';
import type { Sessions } from '../sessions';

/** The projects that pages may name. They do so by id, so no path from a page reaches the disk. */
export class Projects {
  constructor(
    private readonly context: Context,
    private readonly sessions: Sessions,
  ) {}

  readonly handlers: Handlers<'projects'> = { projects: () => this.list() };

  /** Those with the latest sessions come first. */
  list(): Project[] {
    const active = this.sessions.list
      .toSorted((a, b) => b.activeAt - a.activeAt)
      .flatMap(({ project }) => project ?? []);
    return [
      ...new Map([...active, ...knownProjects(this.context.home)].map((project) => [project.id, project])).values(),
    ];
  }

  byId(projectId: string): Project {
    const project = this.list().find(({ id }) => id === projectId);
    if (!project) throw new Failed({ code: 'project-unknown' });
    return project;
  }
}
