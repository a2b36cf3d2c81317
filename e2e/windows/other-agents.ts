import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { AGENTS } from '../../core/agents';
import { BATCH_FILE } from '../../core/agents/claude-code/status-line';
import { DEFAULTS } from '../../core/rules/settings/schema';
import { writeConnection } from '../../core/store/connections/connection';
import { refresh } from '../../main/service/agents/connections';
import { launcherRuntime, writeLaunchers } from '../../main/service/agents/launcher';
import { turn } from '../../testing/agents/reading';
import { SCRIBES } from '../../testing/agents/scribes';
import { BIN, OUT } from '../../testing/sandbox';
import { windowsUser } from './user';

describe('all five agents', () => {
  test('are connected, listed and disconnected', () => {
    const user = windowsUser();
    user.run(process.execPath, [BIN, 'install']);
    user.run(process.execPath, [BIN, 'install', '--codex', '--gemini', '--omp', '--opencode']);
    const ids = Object.keys(SCRIBES).map((agent, index) => {
      const id = `0000000${index}-0000-4000-8000-000000000000`;
      turn(SCRIBES[agent](user, id), `Walrus in ${agent}`, 7000);
      return id;
    });
    const { sessions } = user.json('status');
    assert.deepEqual(
      ids.map((id) => sessions.find((session) => session.id === id)).map((one) => [one?.agent, one?.contextTokens]),
      Object.keys(SCRIBES).map((agent) => [agent, 7000]),
    );
    assert.deepEqual(new Set(user.json('search', 'walrus').hits.map(({ sessionId }) => sessionId)), new Set(ids));
    user.run(process.execPath, [BIN, 'uninstall']);
    for (const path of ['.codex/hooks.json', '.gemini/extensions/tidemark', '.claude/settings.json'])
      assert.equal(existsSync(join(user.user, path)), false, path);
  });

  for (const [agent, event] of [
    ['codex', 'Stop'],
    ['gemini', 'AfterAgent'],
  ])
    test(`the hooks of ${agent} give memory and measure`, () => {
      const user = windowsUser();
      user.run(process.execPath, [BIN, 'install', `--${agent}`]);
      user.run(process.execPath, [BIN, 'remember'], { input: '下一步: refunds', cwd: user.project });
      const scribe = SCRIBES[agent](user, 'a');
      const fire = (name, fields = {}) => {
        const { input } = user.hookCall(name, 'a', { transcript_path: scribe.path, ...fields }, {});
        return user.run(process.execPath, [join(user.home, 'agents', agent, 'hook.cjs'), name, user.home], { input });
      };
      const started = fire('SessionStart', { source: 'startup' }) + (agent === 'gemini' ? fire('BeforeAgent') : '');
      assert.match(started, /下一步: refunds/);
      turn(scribe, 'Walrus', 7000);
      fire(event);
      assert.equal(user.sidecar().a.context_tokens, 7000);
      assert.equal(user.hookLog(), '');
    });

  test('without Node, hooks and the status line go through cmd.exe, and the worker does not', () => {
    const user = windowsUser();
    const { home, env } = user;
    user.run(process.execPath, [BIN, 'install', '--statusline']);
    user.run(process.execPath, [BIN, 'install', '--omp']);
    // Here Node stands in for the app's binary.
    writeLaunchers(home, OUT);
    const runtime = launcherRuntime(home, env.SystemRoot);
    const undos = AGENTS.slice(0, 2).map((agent) => {
      const { id } = agent.profile;
      const connection = JSON.parse(user.read(home, 'agents', id, 'connection.json'));
      writeConnection(home, id, { ...connection, runtime });
      refresh(agent, { home, env, settings: DEFAULTS, outDir: OUT, now: Date.now(), report: assert.fail });
      return connection.undo;
    });

    user.transcript('a').prompt('Go on.').reply(64_000);
    user.fire('Stop', 'a', { last_assistant_message: 'Done.' });
    assert.match(user.read(user.plugin, 'hooks', 'hooks.json'), /cmd\.exe/);
    assert.equal(user.sidecar().a.context_tokens, 64_000);
    const { input } = user.hookCall('Status', 'a', {}, {});
    assert.match(user.run(runtime[0], ['/d', '/c', 'call', join(user.plugin, 'hooks', BATCH_FILE)], { input }), /64k/);
    const { worker, workerEnv } = JSON.parse(/TIDEMARK_INSTALL = (.*);/.exec(user.read(undos[1]))[1]);
    assert.deepEqual([worker[0], workerEnv], [process.execPath, { ELECTRON_RUN_AS_NODE: '1' }]);
  });
});
