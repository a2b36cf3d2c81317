// A stand-in shaped like opencode: every session in one SQLite database in WAL mode, with rows updated in place.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { entriesOf, measurementOf, standIn } from './stand-in';

// libsql has no binary for Windows on Arm. Nor does it let go of a file when closed, so Windows could not delete a sandbox.
export const Database = process.platform === 'win32' ? undefined : (await import('libsql')).default;

const FILE = 'sessions.db';
const RECENTLY_CHANGED = 20;

export const databasePath = (env) => join(env.HOME, '.database-agent', FILE);

// libsql ignores its `readonly` option.
export const openReadOnly = (path) => new Database(`${pathToFileURL(path)}?mode=ro`);

function select(path, sql, ...values) {
  if (!existsSync(path)) return [];
  const database = openReadOnly(path);
  try {
    return database.prepare(`SELECT ${sql}`).all(values);
  } finally {
    database.close();
  }
}

const messages = ({ id, path }, clauses, ...values) =>
  select(path, `data FROM message WHERE session = ? ${clauses}`, id, ...values).map(({ data }) => JSON.parse(data));

const latestSessions = (path, count = -1) =>
  select(path, 'id, updated FROM session WHERE parent IS NULL ORDER BY updated DESC LIMIT ?', count);

const HAS_SIZE = "data ->> 'tokens'";
const measure = (session) =>
  measurementOf(
    messages(session, `AND (${HAS_SIZE} OR data ->> 'role' = 'compaction') ORDER BY created DESC LIMIT 1`)[0],
  );

const end = ({ id, path }) =>
  select(path, 'updated FROM session WHERE id = ?1 AND EXISTS (SELECT 1 FROM message WHERE session = ?1)', id)[0]
    ?.updated;

/** It changes if a message up to that time is rewritten or deleted. */
const stampOf = ({ id, path }, through) =>
  select(
    path,
    "count(*) || ' ' || ifnull(max(updated), 0) AS stamp FROM message WHERE session = ? AND created <= ?",
    id,
    through,
  )[0].stamp;

export const databaseAgent = standIn(
  'database',
  { compactsOnRequest: {}, showsSummary: true },
  {
    roots: ({ env }) => [databasePath(env)],
    rootOf: (path) => (basename(path) === FILE ? path : undefined),
    list: (path) => latestSessions(path).map(({ id, updated }) => ({ id, path, modifiedAt: updated })),
    watched: (roots) => roots.map((root) => dirname(root)),
    // The file does not say which session changed, and a deleted one has left no row.
    touched: (roots, folder, name, listed) =>
      roots
        .filter((path) => [path, `${path}-wal`].includes(join(folder, name)))
        .flatMap((path) => [
          ...latestSessions(path, RECENTLY_CHANGED).map(({ id }) => ({ id, path })),
          ...listed.filter((session) => session.path === path),
        ]),
    sessionIn(path) {
      const [latest] = basename(path) === FILE ? latestSessions(path, 1) : [];
      return latest && { id: latest.id, path };
    },
    measure,
    overview(session, earlier) {
      const [row] = select(session.path, 'title, cwd, updated FROM session WHERE id = ?', session.id);
      if (!row) return undefined;
      if (earlier?.revision === row.updated) return earlier;
      return {
        title: row.title ?? undefined,
        cwd: row.cwd,
        opening: messages(session, "AND data ->> 'role' = 'user' ORDER BY created LIMIT 1")[0]?.text,
        lastMessageAt: messages(session, 'ORDER BY created DESC LIMIT 1')[0]?.at,
        modifiedAt: row.updated,
        measurement: measure(session),
        revision: row.updated,
      };
    },
    recentSizes: (session, count) =>
      messages(session, `AND ${HAS_SIZE} ORDER BY created DESC LIMIT ?`, count)
        .map(({ tokens }) => tokens)
        .reverse(),
    end,
    entriesAt: (session, id) => messages(session, "AND data ->> 'id' = ?", id).flatMap(entriesOf),
    read(session, after, limit = end(session)) {
      const fits = after !== undefined && stampOf(session, after.through) === after.stamp;
      const from = fits ? after.through : 0;
      const through = Math.max(from, limit ?? 0);
      return {
        isRestart: after !== undefined && !fits,
        cursor: { through, stamp: stampOf(session, through) },
        *rows() {
          const found = messages(session, 'AND created > ? AND created <= ? ORDER BY created', from, through);
          for (const [index, message] of found.entries())
            yield { entries: entriesOf(message), place: message.id, progress: (index + 1) / found.length };
        },
      };
    },
  },
);
