import type { Log } from '../core/store/files/log';
import type { Place } from '../core/store/memory/files';
import { projectOf } from '../core/store/projects/identify';
import { loadSettings } from '../core/store/settings/load';

export function findPlace({ home, log, cwd }: { home: string; log: Log; cwd?: string }): Place {
  if (!cwd) throw new Error('The hook was given no cwd');
  const { values: settings, warnings } = loadSettings(home, process.env);
  for (const warning of warnings) log('WARNING', warning);
  return { home, env: process.env, settings, project: projectOf(cwd) };
}
