import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { onTestFinished } from 'vitest';
import { Database, databasePath } from '../database';
import { messageScribe } from './messages';

const SCHEMA = `
  PRAGMA synchronous = OFF;
  PRAGMA journal_mode = WAL;
  CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, parent, cwd, title, updated);
  CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session, created, updated, data);`;

export function databaseScribe(box, id, parent = null) {
  const path = databasePath(box.env);
  mkdirSync(dirname(path), { recursive: true });
  // It stays open, as a running agent's does, so that what it writes is only in the write-ahead log.
  const database = new Database(path);
  onTestFinished(() => void database.close());
  database.exec(SCHEMA);
  const run = (sql, ...values) => database.prepare(sql).run(values);
  let time = Date.now();
  const change = (sql, ...values) => {
    run(sql, ...values);
    run('UPDATE session SET updated = ? WHERE id = ?', time++, id);
  };
  const { add, ...scribe } = messageScribe({
    save: (message) =>
      change(
        'INSERT INTO message VALUES (?1, ?2, ?3, ?3, ?4) ON CONFLICT DO UPDATE SET updated = ?3, data = ?4',
        message.id,
        id,
        time,
        JSON.stringify(message),
      ),
    dropFrom: (first) =>
      change(
        'DELETE FROM message WHERE session = ? AND created >= (SELECT created FROM message WHERE id = ?)',
        id,
        first,
      ),
  });
  change('INSERT INTO session (id, parent, cwd) VALUES (?, ?, ?)', id, parent, box.project);
  return {
    ...scribe,
    path,
    title: (title) => change('UPDATE session SET title = ? WHERE id = ?', title, id),
    compact: (summary) => add({ role: 'compaction', summary }),
    subagent(tokens) {
      const subagent = databaseScribe(box, `${id}-subagent`, id);
      subagent.prompt('Look around.');
      subagent.reply(tokens);
    },
    remove() {
      run('DELETE FROM message WHERE session = ?', id);
      run('DELETE FROM session WHERE id = ?', id);
    },
  };
}
