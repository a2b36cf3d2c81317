// OMP runs the extension anew for each subagent, which has nothing of its session's context.
import { parentSessionOf } from '../../core/agents/omp/format';
import { attempt } from '../../core/store/files/log';
import { pinsForSubagent } from '../../core/store/memory/subagents';
import { logInjection } from '../../core/store/sessions/log';
import { readRecord } from '../../core/store/sessions/records';
import { findPlace } from '../place';
import type { OmpContext } from './api';
import type { OmpSession } from './session';

/** Empty for anything but a subagent. */
export function pinsOfSubagent(host: OmpSession['host'], { cwd, sessionManager }: OmpContext): string {
  const sessionId = parentSessionOf(sessionManager.getSessionFile() ?? '');
  if (!sessionId) return '';
  // The subagent may work in a copy of the project.
  const place = findPlace({ ...host, cwd: readRecord(host.home, sessionId)?.cwd ?? cwd });
  const pins = pinsForSubagent(place, sessionId);
  attempt(host.log, () => logInjection(host.home, sessionId, 'subagent', pins));
  return pins;
}
