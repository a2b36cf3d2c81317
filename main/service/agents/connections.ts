import type { Agent, Installation } from '../../../core/agents/common/agent';
import { PROFILES } from '../../../core/agents/profiles';
import { failureOf } from '../../../core/rules/failures/failed';
import type { ReportFailure } from '../../../core/rules/failures/failure';
import {
  hasConnectionFile,
  type Runtime,
  readConnection,
  recoverConnection,
  writeConnection,
} from '../../../core/store/connections/connection';
import { allOrNothing } from '../../../core/store/files/changes';
import type { Surroundings } from '../../../core/store/files/home';
import { withLock } from '../../../core/store/files/lock';
import { statIfExists } from '../../../core/store/files/read';
import { installSqlite, removeSqlite } from '../../../core/store/search/sqlite';
import own from '../../../package.json' with { type: 'json' };
import { findRuntime } from './runtime';
import { withStandIns } from './stand-ins';

export type Installing = Surroundings & { outDir: string; now: number; report: ReportFailure };

function copyFiles(agent: Agent, given: Installing, runtime: Runtime, undo: unknown): Installation {
  const installation = { outDir: given.outDir, runtime: withStandIns(given.home, agent.profile.id, runtime) };
  agent.installer.copyFiles(given, installation, undo);
  return installation;
}

const starterOf = ({ runtime: [command] }: Installation, runtime: Runtime): string | undefined =>
  command === runtime[0] ? undefined : command;

/** Only the agent's search needs SQLite, so trouble with its copy stops nothing else. */
function tendSqlite({ report }: Installing, work: () => void): void {
  try {
    work();
  } catch (error) {
    report(failureOf(error));
  }
}

/** Returns the files that it changed, the plugin's own aside. If it fails, it has changed none. */
export function connect(agent: Agent, given: Installing, { addsStatusLine = false } = {}): string[] {
  const { home } = given;
  return withLock(home, 'install', () => {
    const earlier = recoverConnection(home, agent.profile.id, given.report);
    const runtime = findRuntime(given);
    const installation = { ...copyFiles(agent, given, runtime, earlier?.undo), addsStatusLine };
    tendSqlite(given, () => installSqlite(home, { repairs: true }));
    return allOrNothing((changes) => {
      const undo = agent.installer.register(given, installation, earlier?.undo, changes);
      const connectedAt = earlier?.connectedAt ?? given.now;
      writeConnection(home, agent.profile.id, {
        connectedAt,
        runtime,
        starter: starterOf(installation, runtime),
        release: own.version,
        undo,
      });
    });
  });
}

/** Returns the files that it changed, or undefined if there was nothing to undo. If it fails, it has changed none. */
export function disconnect(agent: Agent, given: Installing): string[] | undefined {
  return withLock(given.home, 'install', () => {
    const connection = recoverConnection(given.home, agent.profile.id, given.report);
    const changed = allOrNothing((changes) => {
      agent.installer.unregister(given, connection?.undo, changes);
      writeConnection(given.home, agent.profile.id, undefined);
    });
    agent.installer.removeFiles?.(given, connection?.undo);
    if (!PROFILES.some(({ id }) => hasConnectionFile(given.home, id)))
      tendSqlite(given, () => removeSqlite(given.home));
    return connection || changed.length > 0 ? changed : undefined;
  });
}

/** As after an upgrade, until the app is started. */
export const needsRefresh = (home: string, agentId: string): boolean =>
  readConnection(home, agentId)?.release !== own.version;

/** Brings a connection up to this version and to the settings. It connects nothing anew. */
export function refresh(agent: Agent, given: Installing): void {
  const { home } = given;
  if (!recoverConnection(home, agent.profile.id, given.report)) return;
  withLock(home, 'install', () => {
    const connection = readConnection(home, agent.profile.id);
    if (!connection) return;
    const runtime = statIfExists(connection.runtime[0]) ? connection.runtime : findRuntime(given);
    const installation = copyFiles(agent, given, runtime, connection.undo);
    tendSqlite(given, () => installSqlite(home, { repairs: false }));
    allOrNothing((changes) => {
      const undo = agent.installer.revise?.(given, installation, connection.undo, changes) ?? connection.undo;
      const revised = { ...connection, runtime, starter: starterOf(installation, runtime), release: own.version, undo };
      if (JSON.stringify(revised) !== JSON.stringify(connection)) writeConnection(home, agent.profile.id, revised);
    });
  });
}
