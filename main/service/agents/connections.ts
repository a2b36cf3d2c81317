import type { Agent } from '../../../core/agents/common/agent';
import type { ReportFailure } from '../../../core/rules/failures/failure';
import { readConnection, recoverConnection, writeConnection } from '../../../core/store/connections/connection';
import type { Surroundings } from '../../../core/store/files/home';
import { withLock } from '../../../core/store/files/lock';
import { statIfExists } from '../../../core/store/files/read';
import { findRuntime } from './runtime';

export type Installing = Surroundings & { outDir: string; now: number; report: ReportFailure };

export function connect(agent: Agent, given: Installing, { addsStatusLine = false } = {}): void {
  const { home, outDir } = given;
  withLock(home, 'install', () => {
    const earlier = recoverConnection(home, agent.profile.id, given.report);
    const runtime = findRuntime(given);
    agent.installer.copyFiles(given, { outDir, runtime }, earlier?.undo);
    const undo = agent.installer.register(given, { outDir, runtime, addsStatusLine }, earlier?.undo);
    writeConnection(home, agent.profile.id, { connectedAt: earlier?.connectedAt ?? given.now, runtime, undo });
  });
}

/** Returns whether it was connected. */
export function disconnect(agent: Agent, given: Installing): boolean {
  return withLock(given.home, 'install', () => {
    const connection = recoverConnection(given.home, agent.profile.id, given.report);
    agent.installer.unregister(given, connection?.undo);
    writeConnection(given.home, agent.profile.id, undefined);
    return connection !== undefined;
  });
}

/** Brings a connected agent's files up to this version. The agent's own settings are not touched. */
export function refreshFiles(agent: Agent, given: Installing): void {
  const { home, outDir } = given;
  if (!recoverConnection(home, agent.profile.id, given.report)) return;
  withLock(home, 'install', () => {
    const connection = readConnection(home, agent.profile.id);
    if (!connection) return;
    const runtime = statIfExists(connection.runtime[0]) ? connection.runtime : findRuntime(given);
    agent.installer.copyFiles(given, { outDir, runtime }, connection.undo);
    if (runtime !== connection.runtime) writeConnection(home, agent.profile.id, { ...connection, runtime });
  });
}
