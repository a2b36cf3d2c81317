import { execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { entriesIn, turn, wordsIn } from '../../../testing/agents/reading';
import { opencodeScribe } from '../../../testing/agents/scribes/opencode';
import { IS_WINDOWS, ROOT } from '../../../testing/sandbox';
import { sandbox } from '../../../testing/unit';
import { loadSqlite } from '../../store/search/sqlite';
import { opencode, openReadOnly } from '.';
import { selector } from './database';
import { storageOn } from './storage';

const { storage } = opencode;

function started() {
  const box = sandbox();
  const scribe = opencodeScribe(box, 'a');
  return { box, scribe, session: { id: 'a', path: scribe.path } };
}

test('without opencode, SQLite is not even loaded', () => {
  const box = sandbox();
  const { roots, list, overview } = storageOn(selector(() => expect.unreachable()));
  const [path, ...others] = roots(box);
  expect([others, [...list(path)], overview({ id: 'a', path })]).toEqual([[], [], undefined]);
});

describe.skipIf(IS_WINDOWS)('its database', () => {
  test('is read through a connection that cannot write', () => {
    const database = openReadOnly(started().session.path, false);
    expect(database.prepare('PRAGMA journal_mode').all()).toMatchObject([{ journal_mode: 'wal' }]);
    expect(() => database.exec('DELETE FROM session')).toThrow(/readonly/);
    database.close();
  });

  /** Each change is made by a process of its own, which closes the database as it exits. */
  function closedDatabase() {
    const path = join(sandbox().project, 'opencode.db');
    const script = `const database = new (require('libsql'))(process.argv[1]);
      database.exec(process.argv[2]);
      database.close();`;
    const change = (sql) => execFileSync(process.execPath, ['-e', script, path, sql], { cwd: ROOT });
    change("PRAGMA journal_mode = WAL; CREATE TABLE session (id); INSERT INTO session VALUES ('a')");
    return { path, change };
  }

  test('that is closed is read as it now is, and nothing is left beside it', () => {
    const [{ path, change }, select] = [closedDatabase(), selector(openReadOnly)];
    expect(select(path, 'id FROM session')).toEqual([{ id: 'a' }]);
    change("UPDATE session SET id = 'b'");
    expect(select(path, 'id FROM session')).toEqual([{ id: 'b' }]);
    expect(readdirSync(dirname(path))).toEqual(['opencode.db']);

    const writer = new (loadSqlite(dirname(path)))(path);
    writer.exec("UPDATE session SET id = 'only in the log'");
    expect(select(path, 'id FROM session')).toEqual([{ id: 'only in the log' }]);
    writer.close();
  });

  test.skipIf(process.platform === 'win32')('that is reached by a link is read with its log', () => {
    const [{ path }, link] = [closedDatabase(), join(sandbox().project, 'opencode.db')];
    symlinkSync(path, link);
    const writer = new (loadSqlite(dirname(path)))(path);
    writer.exec("UPDATE session SET id = 'only in the log'");
    expect(selector(openReadOnly)(link, 'id FROM session')).toEqual([{ id: 'only in the log' }]);
    writer.close();
  });

  test.each([
    ['rows', () => [{ id: 'torn' }]],
    ['an error', () => expect.unreachable('database disk image is malformed')],
  ])('that is written to while it is read without locks is read again, after %s', (_, answer) => {
    const { path, change } = closedDatabase();
    const all = () => change("UPDATE session SET id = 'b'") && answer();
    const overtaken = { exec() {}, close() {}, prepare: () => ({ all }) };
    const select = selector(vi.fn(openReadOnly).mockReturnValueOnce(overtaken));
    expect(select(path, 'id FROM session')).toEqual([{ id: 'b' }]);
  });

  test('a summary that failed is no compaction, and a reply that is being written is not read', () => {
    const { scribe, session } = started();
    turn(scribe, 'One');
    scribe.compact('Half a summ', { error: { name: 'MessageAbortedError' } });
    scribe.prompt('Two?');
    const tokens = { input: 0, output: 0 };
    scribe.message({ role: 'assistant', tokens, time: { created: Date.now() } }, [{ type: 'text', text: 'Tw' }]);
    expect(storage.measure(session).contextTokens).toBe(1000);
    expect(entriesIn(storage.read(session)).map(({ text }) => text)).toEqual(['One?', 'One.', 'Two?']);
  });

  test('what /undo has taken back does not count, though it is still stored', () => {
    const { scribe, session } = started();
    turn(scribe, 'One');
    turn(scribe, 'Two', 2000);
    const { cursor } = storage.read(session);
    scribe.undo();
    const reading = storage.read(session, cursor);
    expect([storage.measure(session).contextTokens, reading.isRestart, wordsIn(reading)]).toEqual([
      1000,
      true,
      ['One?', 'One.'],
    ]);
  });

  test('only what the user typed is a prompt, and a patch names each of its files', () => {
    const { scribe, session } = started();
    const tool = (name, input) => ({
      type: 'tool',
      tool: name,
      callID: name,
      state: { status: 'completed', input, output: 'ok' },
    });
    scribe.message({ role: 'user' }, [
      { type: 'text', text: 'Mine.' },
      { type: 'text', text: 'Memory', synthetic: true },
    ]);
    scribe.message({ role: 'user' }, [{ type: 'text', text: 'Continue if you have next steps', synthetic: true }]);
    scribe.message({ role: 'assistant' }, [tool('bash', { command: 'ls' })]);
    const patchText = '*** Begin Patch\n*** Update File: a.ts\n-1\n*** Add File: b.ts\n+2\n*** End Patch';
    scribe.message({ role: 'assistant', finish: 'tool-calls' }, [tool('apply_patch', { patchText })]);
    expect(wordsIn(storage.read(session))).toEqual(['Mine.']);
    expect(entriesIn(storage.read(session)).flatMap(({ calls = [] }) => calls)).toMatchObject([
      { target: 'a.ts', editsFile: true },
      { target: 'b.ts', editsFile: true },
    ]);
  });

  test.each([
    'UPDATE message SET data = replace(data, \'"input"\', \'"prompt"\')',
    'UPDATE message SET data = replace(data, \'"tokens"\', \'"usage"\')',
    'DELETE FROM message',
    'ALTER TABLE message RENAME TO session_message',
  ])('another layout gives no number: %s', (change) => {
    const { scribe, session } = started();
    turn(scribe, 'One');
    scribe.run('UPDATE session SET tokens_output = 2');
    scribe.run(change);
    expect(storage.overview(session).measurement).toEqual({
      state: 'unmeasured',
      contextTokens: null,
      notUnderstood: { version: '1.19.5' },
    });
  });

  test('a file that is not its database is said to be not understood', () => {
    const box = sandbox();
    const path = box.write(join(box.root, 'opencode.db'), 'Not SQLite. '.repeat(20));
    expect(() => storage.list(path)).toThrow(`The format of ${path} is not understood`);
    expect(storage.sessionIn(path)).toBeUndefined();
  });
});
