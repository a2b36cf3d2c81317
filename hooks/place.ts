import { Failed } from '../core/rules/failures/failed';
import type { Log } from '../core/store/files/log';
import { locate, workingFolder } from '../core/store/projects/folders';
import { type Place, placeAt } from '../core/store/projects/projects';
import { loadSettings } from '../core/store/settings/load';

export function findPlace({ home, log, cwd }: { home: string; log: Log; cwd?: string }, workingIn = cwd): Place {
  if (!cwd) throw new Failed({ code: 'hook-input', lacks: 'cwd' });
  const { values: settings, warnings } = loadSettings(home, process.env);
  for (const warning of warnings) log.warn(warning);
  return placeAt({ home, env: process.env, settings }, locate(workingFolder(cwd, workingIn)));
}
