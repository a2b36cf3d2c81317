import type { Agent } from '../../../core/agents/common/agent';
import type { AgentStatus } from '../../../core/rules/api/snapshot';
import { failureOf } from '../../../core/rules/failures/failed';
import type { Failure } from '../../../core/rules/failures/failure';
import type { Session } from '../../../core/rules/sessions/session';
import { SECOND } from '../../../core/rules/time';
import { readConnection } from '../../../core/store/connections/connection';
import type { Surroundings } from '../../../core/store/files/home';
import { statIfExists } from '../../../core/store/files/read';

const HOOK_GRACE = 30 * SECOND;

/** An open session has finished a turn, and no hook has run since. */
function isSilent(sessions: readonly Session[], heardAt: number, now: number): boolean {
  return sessions.some(
    ({ activity, repliedAt = 0 }) =>
      activity === 'idle' && repliedAt > heardAt + HOOK_GRACE && now - repliedAt > HOOK_GRACE,
  );
}

export function agentStatus(
  { profile, installer }: Agent,
  where: Surroundings,
  allSessions: readonly Session[],
  now: number,
): AgentStatus {
  const status: AgentStatus = { ...profile, edits: installer.edits(where), isConnected: false };
  try {
    const connection = readConnection(where.home, profile.id);
    status.isConnected = connection !== undefined;
    status.statusLine = installer.statusLineOwner?.(where);
    if (!connection) return status;
    const { connectedAt, runtime, undo } = connection;
    const sessions = allSessions.filter((session) => session.agent === profile.id);
    const heardAt = Math.max(connectedAt, ...sessions.map((session) => session.hookAt ?? 0));
    const failures: (Failure | false | undefined)[] = [
      installer.check(where, undo),
      !statIfExists(runtime[0]) && { code: 'runtime-gone', path: runtime[0] },
      isSilent(sessions, heardAt, now) && { code: 'hooks-silent' },
    ];
    return {
      ...status,
      lastHookAt: heardAt > connectedAt ? heardAt : undefined,
      failure: failures.find(Boolean) || undefined,
    };
  } catch (error) {
    return { ...status, failure: status.isConnected ? failureOf(error) : undefined };
  }
}
