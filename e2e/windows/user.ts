import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pluginDir } from '../../core/agents/claude-code/folders';
import { createSandbox } from '../../testing/sandbox';

assert.equal(process.platform, 'win32');

/** A Windows user whose name has a space, a quote and Chinese, and whose HOME leads elsewhere, as in Cygwin. */
export function windowsUser() {
  const box = createSandbox();
  delete box.env.CLAUDE_CONFIG_DIR;
  box.env.HOME = join(box.root, 'cygwin');
  box.env.PATH += `;${join(box.env.SystemRoot, 'System32')}`;
  const plugin = pluginDir(box.home);
  const hooksOf = (event) =>
    ['hooks.json', 'newer-events.json'].flatMap(
      (file) => JSON.parse(box.read(plugin, 'hooks', file)).hooks[event] ?? [],
    );

  function run(command, args, options) {
    const { status, stdout, stderr, error } = spawnSync(command, args, { env: box.env, encoding: 'utf8', ...options });
    assert.deepEqual({ status, stderr, error }, { status: 0, stderr: '', error: undefined });
    return stdout;
  }

  return {
    ...box,
    plugin,
    run,
    /** Runs the installed hooks of an event as Claude Code would, and returns all that they print. */
    fire(event, id, fields = {}) {
      const { input, env } = box.hookCall(event, id, fields, {});
      const subject = fields.source ?? fields.command_name ?? fields.notification_type ?? '';
      const due = hooksOf(event).filter(({ matcher = '' }) => new RegExp(matcher).test(subject));
      assert.notEqual(due.length, 0);
      const inPlugin = (arg) => arg.replace(/\$\{CLAUDE_PLUGIN_ROOT}/, () => plugin);
      return due.map(({ hooks: [{ command, args }] }) => run(command, args.map(inPlugin), { input, env })).join('');
    },
    /** Hooks exit with 0 whatever happens, so this is where their faults show. */
    hookLog: () => (existsSync(join(box.home, 'logs', 'hooks.log')) ? box.read(box.home, 'logs', 'hooks.log') : ''),
  };
}

export async function eventually(look) {
  for (let triesLeft = 120; ; triesLeft--) {
    try {
      return await look();
    } catch (error) {
      if (triesLeft === 0) throw error;
      await sleep(250);
    }
  }
}
