import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sessionFolder } from '../../rules/sessions/folder';
import type { Project } from '../../rules/sessions/session';
import type { Settings } from '../../rules/settings/schema';
import type { Environment } from '../../rules/values';
import type { Surroundings } from '../files/home';
import { expandPath, pathIn } from '../files/home';
import { listFolder, statIfExists } from '../files/read';
import { peekState, readState, writeState } from '../files/state';
import { removeFile, touch } from '../files/write';
import { projectOf } from './identify';

/** One project, and the surroundings to find its files in. */
export interface Place extends Surroundings {
  project: Project;
}

export const placeOf = ({ home, env, settings }: Surroundings, project: Project): Place => ({
  home,
  env,
  settings,
  project,
});

export const withSettings = (place: Place, changes: Partial<Settings>): Place => ({
  ...place,
  settings: { ...place.settings, ...changes },
});

const projectPath = (home: string, projectId: string): string => pathIn(home, 'projects', projectId, 'project.json');

/** Makes a project known to the app and to roll-over. */
export function registerProject(home: string, { id, name, root }: Project): void {
  if (!peekState(projectPath(home, id))) writeState(projectPath(home, id), { name, root });
}

export function knownProjects(home: string): Project[] {
  return listFolder(pathIn(home, 'projects')).flatMap((id) => {
    try {
      const { name, root } = readState(projectPath(home, id)) ?? {};
      return typeof name === 'string' && typeof root === 'string' ? { id, name, root } : [];
    } catch {
      // One project's file must not hide the others. The service reports it.
      return [];
    }
  });
}

/** The project that a folder from the settings names, however its path was typed. */
export const rootOfSetting = (folder: string, env: Environment): string => projectOf(expandPath(folder, env)).root;

/** An empty file for each session that has started or pinned in a project. */
const membersFolder = (home: string, projectId: string): string => pathIn(home, 'projects', projectId, 'sessions');

export function addMember({ home, project }: Place, sessionId: string): void {
  const path = join(membersFolder(home, project.id), sessionId);
  if (!existsSync(path)) touch(path);
}

export const membersOf = ({ home, project }: Place): string[] => listFolder(membersFolder(home, project.id));

/** Lets go of the sessions whose folders have been swept. */
export function pruneMembers(place: Place): void {
  const gone = membersOf(place).filter((id) => !statIfExists(sessionFolder(place.home, id)));
  for (const id of gone) removeFile(join(membersFolder(place.home, place.project.id), id));
}
