import type { Log } from '../core/files/log';
import type { Place } from '../core/memory/store';
import { projectOf } from '../core/sessions/project';
import { loadSettings } from '../core/settings/load';

export function findPlace({ home, log, cwd }: { home: string; log: Log; cwd?: string }): Place {
  if (!cwd) throw new Error('The hook was given no cwd');
  const { values: settings, warnings } = loadSettings(home, process.env);
  for (const warning of warnings) log('WARNING', warning);
  return { home, env: process.env, settings, project: projectOf(cwd) };
}
