import { Failed } from '../core/rules/failures/failed';
import type { Log } from '../core/store/files/log';
import { locate } from '../core/store/projects/folders';
import { type Place, placeAt } from '../core/store/projects/projects';
import { loadSettings } from '../core/store/settings/load';

/** An agent that has gone on to `workingIn` stays in its project, but may have entered another worktree of it. */
export function findPlace({ home, log, cwd }: { home: string; log: Log; cwd?: string }, workingIn = cwd): Place {
  if (!cwd) throw new Failed({ code: 'hook-input', lacks: 'cwd' });
  const { values: settings, warnings } = loadSettings(home, process.env);
  for (const warning of warnings) log.warn(warning);
  const location = locate(cwd);
  const entered = workingIn && workingIn !== cwd ? locate(workingIn) : undefined;
  const isEntered = entered?.worktree && entered.root === location.root;
  return placeAt({ home, env: process.env, settings }, isEntered ? entered : location);
}
