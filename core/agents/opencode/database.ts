// opencode's database, read-only. A writer beside its own would fail with "database is locked".
import { existsSync } from 'node:fs';
import { Failed } from '../../rules/failures/failed';
import type { Failure } from '../../rules/failures/failure';
import { SECOND } from '../../rules/time';
import type { Json } from '../../rules/values';
import { realPath } from '../../store/files/paths';
import { statIfExists } from '../../store/files/read';

const KEPT_OPEN = 5 * SECOND;

interface Statement {
  all(...values: unknown[]): unknown[];
}

export interface Connection {
  prepare(sql: string): Statement;
  exec(sql: string): unknown;
  close(): unknown;
}

/** Gives no rows for a database that is not there. */
export type Select = (path: string, sql: string, ...values: (string | number)[]) => Json[];

interface Open {
  stamp: string;
  connection: Connection;
  statements: Map<string, Statement>;
  closing: NodeJS.Timeout;
}

interface FileState {
  /** No program has it open, so the one file holds everything. */
  isClosed: boolean;
  /** A connection holds for as long as this is the same. */
  stamp: string;
}

function stateOf(path: string): FileState | undefined {
  // SQLite keeps these beside the file that a link leads to.
  const real = realPath(path);
  const isClosed = !existsSync(`${real}-wal`) && !existsSync(`${real}-journal`);
  const stats = statIfExists(path);
  if (!stats?.isFile() || stats.size === 0) return undefined;
  return { isClosed, stamp: isClosed ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : String(stats.ino) };
}

function failedAt(path: string, error: unknown): Failed {
  if (error instanceof Failed) return error;
  const cause = { code: 'quoted', text: (error as Error).message } satisfies Failure;
  return /no such (table|column)|not a database/.test(cause.text)
    ? new Failed({ code: 'storage-not-understood', path })
    : new Failed({ code: 'about-file', path, cause });
}

/**
 * A connection is kept for a moment, because queries come in bursts.
 *
 * A reader makes `-wal` and `-shm` files for its locks, and cannot remove them. So a closed database is opened as
 * `isImmutable`, with no locks, and an answer counts only if it is still closed and unchanged afterwards.
 */
export function selector(openReadOnly: (path: string, isImmutable: boolean) => Connection): Select {
  const open = new Map<string, Open>();

  function close(path: string): void {
    clearTimeout(open.get(path)?.closing);
    open.get(path)?.connection.close();
    open.delete(path);
  }

  function connect(path: string, { isClosed, stamp }: FileState): Open {
    close(path);
    const connection = openReadOnly(path, isClosed);
    const made = { stamp, connection, statements: new Map(), closing: setTimeout(close, KEPT_OPEN, path).unref() };
    open.set(path, made);
    connection.exec('PRAGMA busy_timeout = 200');
    return made;
  }

  function query(path: string, state: FileState, sql: string, values: unknown[]): Json[] {
    const known = open.get(path);
    const { connection, statements, closing } = known?.stamp === state.stamp ? known : connect(path, state);
    const statement = statements.get(sql) ?? connection.prepare(`SELECT ${sql}`);
    statements.set(sql, statement);
    closing.refresh();
    return statement.all(...values) as Json[];
  }

  return (path, sql, ...values) => {
    for (;;) {
      const state = stateOf(path);
      if (!state) return [];
      const holds = (): boolean => !state.isClosed || stateOf(path)?.stamp === state.stamp;
      try {
        const rows = query(path, state, sql, values);
        if (holds()) return rows;
      } catch (error) {
        if (holds()) throw failedAt(path, error);
      }
    }
  };
}
