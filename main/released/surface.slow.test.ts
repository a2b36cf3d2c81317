// A program written against 0.1.0 keeps working. Here: settings, variables, the sidecar and the plugin.
// The commands and the HTTP calls have their own files. They all drive only the built product.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startLarkMock } from '../../testing/lark-mock';
import { IS_LINUX, OUT } from '../../testing/sandbox';
import { collectShapes, RELEASED, releasedModule, serve, writeOmpSession } from '../../testing/surface';
import { sandbox } from '../../testing/unit';
import { eventually } from '../../testing/waiting';

const SETTINGS = Object.entries(RELEASED.settings);
const column = (name) => Object.fromEntries(SETTINGS.map(([key, setting]) => [key, setting[name]]));

/** Strict for each released key, and silent on any that came later. */
const releasedValues = ({ settings }) => Object.fromEntries(SETTINGS.map(([key]) => [key, settings.values[key]]));

async function start(box, env = {}) {
  const server = await serve(box, undefined, env);
  onTestFinished(server.stop);
  return server;
}

describe.runIf(IS_LINUX)('the surface of 0.1.0', () => {
  test('every setting has its default, and takes another value from a call or from config.json', async () => {
    const box = sandbox();
    const { post, snapshot } = await start(box);
    const settlesOn = (values) => eventually(async () => expect(releasedValues(await snapshot())).toEqual(values));
    expect(releasedValues(await snapshot())).toEqual(column('default'));

    for (const [key, { written }] of SETTINGS)
      expect(await post('settings.set', { key, value: written }), key).toMatchObject({ isOk: true });
    expect(releasedValues(await snapshot())).toEqual(column('read'));

    const nested = {};
    for (const [key, { written }] of SETTINGS) {
      const [group, name] = key.split('.');
      nested[group] = { ...nested[group], [name]: written };
    }
    const dotted = Object.fromEntries(SETTINGS.map(([key, { written }]) => [key.toUpperCase(), written]));
    for (const config of [nested, dotted]) {
      box.configure({ version: 1 });
      await settlesOn(column('default'));
      box.configure(config);
      await settlesOn(column('read'));
    }
  });

  test('every variable has its effect', async () => {
    const [box, lark] = [sandbox(), await startLarkMock()];
    onTestFinished(lark.close);
    const [home, claudeDir, ompDir] = ['home', 'claude', 'omp'].map((name) => join(box.root, name));
    const env = {
      TIDEMARK_HOME: home,
      CLAUDE_CONFIG_DIR: claudeDir,
      PI_CODING_AGENT_DIR: ompDir,
      LARK_SESSION_STATS_PATH: box.write(join(box.root, 'other', 'stats.json'), {
        sessions: { borrowed: { context_tokens: 5000, ts: new Date().toISOString() } },
      }),
      LARK_SESSION_NUDGE_TOKEN_THRESHOLD: '100000',
      LARK_SESSION_NUDGE_IDLE_MS: '1',
      LARK_SESSION_NUDGE_COOLDOWN_MS: '600000',
      ...lark.env,
    };
    expect(Object.keys(env)).toEqual(expect.arrayContaining(RELEASED.variables));
    box.write(join(home, 'config.json'), { lark: { base_url: lark.url }, nudge: { token_threshold: '900k' } });
    box.finishTurn('heavy', 150_000, { env: { TIDEMARK_HOME: home } });
    releasedModule({ ...box, home }, 'heavy').report({});
    box.write(join(claudeDir, 'projects', 'blog', 'elsewhere.jsonl'), box.read(box.transcriptPath('heavy')));
    writeOmpSession(box, ompDir, 'omp-1', 7000);

    const { post, snapshot } = await start(box, env);
    await eventually(async () => {
      const { sessions, reminders } = await snapshot();
      expect(Object.fromEntries(sessions.map(({ id, contextTokens }) => [id, contextTokens]))).toEqual({
        heavy: 150_000,
        elsewhere: 150_000,
        borrowed: 5000,
        'omp-1': 7000,
      });
      expect(reminders).toMatchObject([
        { sessionId: 'heavy', offer: 'compact', isDelivered: true, key: expect.any(String) },
      ]);
    });
    expect(lark.messages).toMatchObject([{ to: 'ou_owner', text: expect.stringContaining('150,000') }]);
    const { settings, larkSecret } = await snapshot();
    expect(larkSecret).toBe('environment');
    expect(settings.overrides).toEqual(column('variable'));
    expect(settings.values).toMatchObject({
      'nudge.token_threshold': 100_000,
      'nudge.idle_ms': 1,
      'nudge.cooldown_ms': 600_000,
    });
    expect(await post('settings.set', { key: 'nudge.idle_ms', value: 5 })).toMatchObject({ isOk: false });
    const status = JSON.parse(box.cli(['status', '--json'], { env: { ...box.env, ...env } }).stdout);
    expect(status.sessions.find(({ id }) => id === 'borrowed')).toMatchObject({ contextTokens: 5000, agent: null });
    expect(existsSync(box.home)).toBe(false);
  });

  test('a copy of the plugin alone keeps the sidecar, gives memory and captures', async () => {
    const box = sandbox();
    const plugin = join(box.user, 'plugin');
    cpSync(join(OUT, 'plugin'), plugin, { recursive: true });
    expect(JSON.parse(box.read(plugin, '.claude-plugin', 'plugin.json')).name).toBe('tidemark');
    const { hooks, modules } = JSON.parse(box.read(plugin, 'hooks', 'hooks.json'));
    for (const module of modules) expect(existsSync(join(plugin, 'hooks', module))).toBe(true);

    const shapes = collectShapes('files');
    // Runs what the copy itself registers for an event, as the client would.
    const fire = (event, fields = {}, extraEnv = {}) => {
      const { input, env } = box.hookCall(event, 'one', fields, { CLAUDE_PLUGIN_ROOT: plugin, ...extraEnv });
      const outputs = hooks[event]
        .flatMap((entry) => entry.hooks)
        .map(({ command, args }) => {
          const filled = args.map((arg) => arg.replace(/\$\{CLAUDE_PLUGIN_ROOT}/, plugin));
          const result = spawnSync(command, filled, { input, env, cwd: box.project, encoding: 'utf8' });
          expect(result).toMatchObject({ status: 0, stderr: '' });
          return result.stdout;
        });
      const { sessions } = shapes.add('session-stats.json', JSON.parse(box.read(box.home, 'session-stats.json')));
      return { ...sessions.one, output: outputs.join('') };
    };
    const { dir } = box.json('memory');
    box.write(join(dir, 'handoff.md'), 'Finish the invoices.\n');
    box.write(join(dir, 'pins.md'), '- Use pnpm.\n');

    expect(fire('SessionStart', { source: 'startup', session_title: 'Invoices' })).toMatchObject({
      output: expect.stringContaining('Finish the invoices.'),
      context_tokens: null,
      state: 'unmeasured',
      activity: 'idle',
      agent: 'claude-code',
      transcript_path: box.transcriptPath('one'),
      cwd: box.project,
      title: 'Invoices',
      pid: process.pid,
      ts: expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/),
    });
    expect(fire('UserPromptSubmit', { prompt: 'Round the totals.' }).activity).toBe('working');
    expect(fire('Notification', { notification_type: 'permission_prompt' }).activity).toBe('waiting');
    const transcript = box.transcript('one').prompt('Round the totals.').reply(300_000);
    const stop = { last_assistant_message: 'Done.', context_window: { context_window_size: 1_000_000 } };
    expect(fire('Stop', { ...stop, background_tasks: [{ status: 'running' }] })).toMatchObject({
      context_tokens: 300_000,
      state: 'measured',
      context_window: 1_000_000,
      activity: 'background',
      background_task: true,
    });
    expect(fire('PreCompact')).toMatchObject({ activity: 'compacting', output: expect.stringContaining('Use pnpm.') });
    transcript.compact('Totals are rounded.');
    expect(fire('PostCompact', { trigger: 'manual', compact_summary: 'Totals are rounded.' })).toMatchObject({
      context_tokens: null,
      state: 'compacted',
    });
    await eventually(() => {
      const records = join(box.home, 'library', 'records');
      const name = readdirSync(records, { recursive: true }).find((path) => path.endsWith('.md'));
      expect(box.read(records, name)).toContain('Round the totals.');
    });
    transcript.prompt('Go on.').reply(20_000);
    expect(fire('SessionEnd', {}, { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' })).toMatchObject({
      activity: 'ended',
      context_tokens: 20_000,
      tokens_after_compaction: 20_000,
      headless: true,
    });
    shapes.expectKept();
  });
});
