// opencode's database, read-only. A writer beside its own would fail with "database is locked".
import { Failed } from '../../rules/failures/failed';
import type { Failure } from '../../rules/failures/failure';
import { SECOND } from '../../rules/time';
import type { Json } from '../../rules/values';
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
  inode: number;
  connection: Connection;
  statements: Map<string, Statement>;
  closing: NodeJS.Timeout;
}

/** A connection is kept for a moment, because queries come in bursts. */
export function selector(openReadOnly: (path: string) => Connection): Select {
  const open = new Map<string, Open>();

  function close(path: string): void {
    clearTimeout(open.get(path)?.closing);
    open.get(path)?.connection.close();
    open.delete(path);
  }

  function connect(path: string, inode: number): Open {
    close(path);
    const connection = openReadOnly(path);
    const made = { inode, connection, statements: new Map(), closing: setTimeout(close, KEPT_OPEN, path).unref() };
    open.set(path, made);
    connection.exec('PRAGMA busy_timeout = 200');
    return made;
  }

  return (path, sql, ...values) => {
    const stats = statIfExists(path);
    if (!stats?.isFile() || stats.size === 0) return [];
    try {
      const known = open.get(path);
      const { connection, statements, closing } = known?.inode === stats.ino ? known : connect(path, stats.ino);
      const statement = statements.get(sql) ?? connection.prepare(`SELECT ${sql}`);
      statements.set(sql, statement);
      closing.refresh();
      return statement.all(...values) as Json[];
    } catch (error) {
      if (error instanceof Failed) throw error;
      const { message } = error as Error;
      if (/no such (table|column)|not a database/.test(message))
        throw new Failed({ code: 'storage-not-understood', path });
      const cause: Failure = { code: 'quoted', text: message };
      throw new Failed({ code: 'about-file', path, cause });
    }
  };
}
