// One user's day with Claude Code, from connecting to disconnecting. The tests share a home, and run in order.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { BIN } from '../../testing/sandbox';
import { startServer } from '../../testing/server';
import { eventually, windowsUser } from './user';

/** `fetch` sets a socket option that Wine lacks. */
async function ask(url, body = undefined) {
  const [response] = await once(request(url, { agent: false, method: body ? 'POST' : 'GET' }).end(body), 'response');
  return text(response);
}

describe('a day with Claude Code', () => {
  const user = windowsUser();
  const { fire, json } = user;
  const settingsPath = join(user.claudeDir, 'settings.json');
  const SETTINGS = '\uFEFF{\r\n  "theme": "dark"\r\n}\r\n';
  const WORDS = 'Keep the walrus spelling, and 保留中文.';
  const transcript = user.transcript('monday');
  const records = () => json('notes', 'list', '--type', 'record').notes.map(({ path }) => user.read(path));
  const listed = () => json('status').sessions.find(({ id }) => id === 'monday');

  test('install connects the .claude in USERPROFILE, and a second one changes nothing', () => {
    user.write(settingsPath, SETTINGS);
    user.run(process.execPath, [BIN, 'install', '--statusline']);
    const connected = user.read(settingsPath);
    assert.match(connected, /"tidemark@tidemark": true\r\n/);
    assert.ok(connected.includes(`"command": "C:/Program' 'Files/nodejs/node.exe C:/`));
    assert.equal(existsSync(user.env.HOME), false);
    user.run(process.execPath, [BIN, 'install', '--statusline']);
    assert.equal(user.read(settingsPath), connected);
  });

  test('a starting session is given the handoff', () => {
    user.run(process.execPath, [BIN, 'remember'], { input: '下一步: refunds\r\n', cwd: user.project });
    assert.match(fire('SessionStart', 'monday', { source: 'startup' }), /下一步: refunds/);
  });

  test('each hook of a turn moves the session on, and Stop measures it', () => {
    transcript
      .title('退款 flow')
      .prompt(`${WORDS} ${'And more. '.repeat(30)}`)
      .reply(150_000);
    for (const [event, fields, activity] of [
      ['UserPromptSubmit', { prompt: WORDS }, 'working'],
      ['Notification', { notification_type: 'permission_prompt' }, 'waiting'],
      ['Interrupt', {}, 'idle'],
      ['UserPromptSubmit', { prompt: WORDS }, 'working'],
      ['StopFailure', {}, 'idle'],
      ['Stop', { last_assistant_message: 'Done.' }, 'idle'],
    ]) {
      fire(event, 'monday', fields);
      assert.equal(user.sidecar().monday.activity, activity, event);
    }
    const { contextTokens, title } = listed();
    assert.deepEqual({ contextTokens, title }, { contextTokens: 150_000, title: '退款 flow' });
  });

  test('the status line shows the size', () => {
    const { input } = user.hookCall('Status', 'monday', {}, {});
    const script = join(user.plugin, 'hooks', 'statusline.cjs');
    const inShell = [script, 'statusline', user.home].map((word) => word.replaceAll('\\', '/'));
    assert.match(user.run(process.execPath, inShell, { input }), /150k/);
  });

  test('a pin reaches subagents and the summariser', () => {
    fire('UserPromptExpansion', 'monday', { command_name: 'tidemark:pin', command_args: '不要 push.' });
    assert.match(fire('SubagentStart', 'monday', { agent_id: 'helper' }), /不要 push/);
    assert.match(fire('PreCompact', 'monday', { trigger: 'manual' }), /不要 push/);
  });

  test('after a compaction the user’s words are carried, and the detached worker saves a record', async () => {
    transcript.compact('Refunds are half done.');
    fire('PostCompact', 'monday', { trigger: 'manual', compact_summary: 'Refunds are half done.' });
    assert.ok(fire('SessionStart', 'monday', { source: 'compact' }).includes(WORDS));
    const record = await eventually(() => records()[0] ?? assert.fail('There is no record.'));
    assert.ok(record.includes(WORDS) && record.includes('Refunds are half done.'));
  });

  test('search and recall work from the command line, and for the agent on the installed copy of SQLite', () => {
    const hit = json('search', 'walrus').hits.find(({ snippet }) => snippet.includes('walrus'));
    assert.ok(json('recall', hit.ref).text.includes(WORDS));
    const input = JSON.stringify({ tool: 'search', input: { query: '中文' }, cwd: user.project });
    const script = join(user.plugin, 'hooks', 'tools.cjs');
    assert.match(JSON.parse(user.run(process.execPath, [script, 'tool', user.home], { input })).text, /保留中文/);
  });

  test('serve gives the dashboard, sees a turn as it ends, and is the only one', async (t) => {
    const server = await startServer(process.execPath, [BIN, 'serve', '--port', '0'], { env: user.env });
    t.after(server.stop);
    assert.match(await ask(server.url), /<title>Tidemark/);
    transcript.prompt(`Now the otter. ${'And more. '.repeat(30)}`).reply(41_000);
    fire('Stop', 'monday', { last_assistant_message: 'Done.' });
    await eventually(async () => {
      const reply = await ask(`${server.url}api/call`, '{"method":"snapshot"}');
      assert.equal(JSON.parse(reply).value.sessions[0].contextTokens, 41_000);
    });
    const second = user.cli(['serve']);
    assert.equal(second.status, 1);
    assert.ok(second.stderr.includes(server.url));
  });

  test('the session’s end is captured, and no hook or worker has failed', async () => {
    fire('SessionEnd', 'monday', { reason: 'prompt_input_exit' });
    assert.equal(listed().activity, 'ended');
    await eventually(() => assert.match(records().join(), /Now the otter/));
    assert.equal(user.hookLog(), '');
  });

  test('uninstall puts the settings back byte for byte', () => {
    user.run(process.execPath, [BIN, 'uninstall']);
    assert.equal(user.read(settingsPath), SETTINGS);
    assert.equal(existsSync(user.plugin), false);
  });
});
