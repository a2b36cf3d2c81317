import type { Agent, Surroundings } from '../../../core/agents/common/agent';
import type { AgentStatus } from '../../../core/rules/api/snapshot';
import type { Session } from '../../../core/rules/sessions/session';
import { type Clock, SECOND } from '../../../core/rules/time';
import { causeOf } from '../../../core/rules/values';
import { readConnection, writeConnection } from '../../../core/store/connections/connection';
import { withLock } from '../../../core/store/files/lock';
import { statIfExists } from '../../../core/store/files/read';
import type { Problems } from '../runtime/problems';
import { findRuntime } from './runtime';

const HOOK_GRACE = 30 * SECOND;

type Given = Surroundings & { outDir: string; clock: Clock; problems: Problems };

export function connect(agent: Agent, given: Given, { addsStatusLine = false } = {}): void {
  const { home, outDir } = given;
  withLock(home, 'install', () => {
    const earlier = readConnection(home, agent.id, given.problems.report);
    const runtime = findRuntime(given);
    agent.installer.copyFiles(given, { outDir, runtime }, earlier?.undo);
    const undo = agent.installer.register(given, { outDir, runtime, addsStatusLine }, earlier?.undo);
    writeConnection(home, agent.id, { connectedAt: earlier?.connectedAt ?? given.clock(), runtime, undo });
  });
}

/** Returns whether it was connected. */
export function disconnect(agent: Agent, given: Given): boolean {
  return withLock(given.home, 'install', () => {
    const connection = readConnection(given.home, agent.id, given.problems.report);
    agent.installer.unregister(given, connection?.undo);
    writeConnection(given.home, agent.id, undefined);
    return connection !== undefined;
  });
}

/** Brings a connected agent's files up to this version. The agent's own settings are not touched. */
export function refreshFiles(agent: Agent, given: Given): void {
  const connection = readConnection(given.home, agent.id, given.problems.report);
  if (!connection) return;
  const runtime = statIfExists(connection.runtime[0]) ? connection.runtime : findRuntime(given);
  agent.installer.copyFiles(given, { outDir: given.outDir, runtime }, connection.undo);
  if (runtime !== connection.runtime) writeConnection(given.home, agent.id, { ...connection, runtime });
}

/** An open session has finished a turn, and no hook has run since. */
function isSilent(sessions: readonly Session[], heardAt: number, now: number): boolean {
  return sessions.some(
    ({ activity, repliedAt = 0 }) =>
      activity === 'idle' && repliedAt > heardAt + HOOK_GRACE && now - repliedAt > HOOK_GRACE,
  );
}

export function agentStatus(agent: Agent, given: Given, allSessions: readonly Session[]): AgentStatus {
  const status: AgentStatus = {
    id: agent.id,
    label: agent.label,
    changes: agent.installer.changes(given),
    isConnected: false,
  };
  try {
    const connection = readConnection(given.home, agent.id, given.problems.report);
    status.isConnected = connection !== undefined;
    status.statusLine = agent.installer.statusLineOwner?.(given);
    if (!connection) return status;
    const { connectedAt, runtime, undo } = connection;
    const sessions = allSessions.filter((session) => session.agent === agent.id);
    const heardAt = Math.max(connectedAt, ...sessions.map((session) => session.hookAt ?? 0));
    const faults = [
      agent.installer.fault(given, undo),
      !statIfExists(runtime[0]) && `${runtime[0]}, which ran its hooks, is gone.`,
      isSilent(sessions, heardAt, given.clock()) &&
        'A session has replied, but no hook ran. Restarting that session may help.',
    ];
    const fault = faults.find(Boolean) || undefined;
    return { ...status, lastHookAt: heardAt > connectedAt ? heardAt : undefined, fault };
  } catch (error) {
    return { ...status, fault: status.isConnected ? causeOf(error) : undefined };
  }
}
