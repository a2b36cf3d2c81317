import { Failed } from '../core/rules/failures/failed';
import type { Log } from '../core/store/files/log';
import { locate } from '../core/store/projects/folders';
import { projectAt } from '../core/store/projects/identify';
import { type Place, placeOf } from '../core/store/projects/projects';
import { loadSettings } from '../core/store/settings/load';

export function findPlace({ home, log, cwd }: { home: string; log: Log; cwd?: string }): Place {
  if (!cwd) throw new Failed({ code: 'hook-input', lacks: 'cwd' });
  const { values: settings, warnings } = loadSettings(home, process.env);
  for (const warning of warnings) log.warn(warning);
  const location = locate(cwd);
  return { ...placeOf({ home, env: process.env, settings }, projectAt(home, location)), worktree: location.worktree };
}
