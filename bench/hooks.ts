import { cpSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MEMORY_FILES } from '../core/rules/memory/sections';
import { sleepSync } from '../core/store/files/write';
import { queuedKeys } from '../core/store/queue/jobs';
import { program } from '../e2e/rig/programs';
import { SCRIBES } from '../testing/agents/scribes';
import { BIN, OUT, WORKER } from '../testing/sandbox';
import { againstNode, grow, MB, printTable, times, verdict } from './measure';
import { writeNotes } from './notes';

const SIZES = { '1 MB': MB, '1 GB': 1000 * MB };

function statusLineCall(box) {
  const current_usage = {
    input_tokens: 205_000,
    output_tokens: 50,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: 0,
  };
  const { input, env } = box.hookCall('Stop', 'bench', {
    model: { id: 'claude-opus-4-6', display_name: 'Opus' },
    workspace: { current_dir: box.project, project_dir: box.project },
    context_window: { context_window_size: 1e6, total_input_tokens: 205_000, total_output_tokens: 50, current_usage },
  });
  return { input, env, check: (output) => output.includes('205') };
}

/** A regular user's home: a full sidecar, 13 KB of memory, a pin and 5,000 notes. */
export function furnish(box, notes = 5000) {
  for (let index = 0; index < 31; index++) box.finishTurn(`other-${index}`, 50_000);
  writeNotes(box, notes);
  box.cli(['pin', 'Never push to main.']);
  box.worker();
  const { dir } = box.json('memory');
  for (const name of MEMORY_FILES) box.write(join(dir, `${name}.md`), `- ${name} ${'word '.repeat(24)}\n`.repeat(20));
  box.configure({ thresholds: { handoff_max_redeliveries: 0 } });
}

/** Each hook's name, its target, and how to run it. */
export function hookCases(box) {
  const hook = (event, fields = {}, extra = {}) => ({ ...box.hookCall(event, 'bench', fields), ...extra });
  const forget = (...path) => rmSync(join(box.home, ...path), { force: true, recursive: true });
  // These start an empty worker. Sixty real ones, each on a gigabyte, would be what was measured.
  const hooksFolder = join(OUT, 'plugin', 'hooks');
  const copy = join(box.root, 'hooks');
  cpSync(hooksFolder, copy, { recursive: true });
  box.write(join(copy, basename(WORKER)), '');
  const captureHook = (event, fields) => {
    const args = hook(event).args.map((arg) => arg.replace(hooksFolder, copy));
    const check = () => queuedKeys(box.home).length === 1;
    // The pause lets that worker finish before the baseline is timed.
    return hook(event, fields, { args, before: () => forget('capture'), check, after: () => sleepSync(60) });
  };
  return [
    [
      'Stop (not waited for)',
      1.25,
      hook(
        'Stop',
        { last_assistant_message: 'Done.' },
        { check: () => box.sidecar().bench.context_tokens === 205_000 },
      ),
    ],
    [
      'SessionStart',
      1.3,
      hook(
        'SessionStart',
        {},
        { before: () => forget('sessions', 'bench', 'starts.json'), check: (text) => text.includes('## Handoff') },
      ),
    ],
    ['UserPromptSubmit (not waited for)', 1.25, hook('UserPromptSubmit')],
    ['PreCompact', 1.25, hook('PreCompact', {}, { check: (text) => text.includes('Never push') })],
    ['`tidemark statusline`', 1.25, { ...statusLineCall(box), args: [BIN, 'statusline'] }],
    ['PostCompact', 1.25, captureHook('PostCompact', { compact_summary: 'A summary. '.repeat(800) })],
    ['SessionEnd', 1.25, captureHook('SessionEnd', {})],
  ];
}

export function hooks(box) {
  furnish(box);
  const cases = hookCases(box);
  const results = Object.values(SIZES).map((bytes) => {
    grow(box, 'bench', bytes);
    return cases.map(([, , subject]) => againstNode(subject));
  });
  const rows = cases.map(([name, target], index) => {
    const row = results.map((bySize) => bySize[index]);
    const cells = row.map(({ ratio, extraMiB }) => `${times(ratio)}, +${extraMiB.toFixed(0)} MiB`);
    return [name, ...cells, `${times(target)}: ${verdict(row.every(({ ratio }) => ratio <= target))}`];
  });
  printTable(
    `Hooks, against \`node -e 0\` (${results[0][0].nodeMs.toFixed(0)} ms)`,
    ['Hook', ...Object.keys(SIZES), 'Target'],
    rows,
  );
}

/** The hooks that Codex and Gemini CLI wait for, in a session of a hundred turns. */
export function otherHooks(box) {
  furnish(box);
  const events = {
    codex: ['SessionStart', 'UserPromptSubmit'],
    gemini: ['SessionStart', 'BeforeAgent', 'AfterTool', 'AfterAgent'],
  };
  const rows = Object.entries(events).flatMap(([agent, names]) => {
    const scribe = SCRIBES[agent](box, agent);
    for (let turn = 1; turn <= 100; turn++) {
      scribe.prompt('Go on.');
      scribe.reply(turn * 1000, 'word '.repeat(2000));
    }
    return names.map((name) => {
      const payload = { session_id: agent, transcript_path: scribe.path, cwd: box.project, hook_event_name: name };
      const { ratio } = againstNode({
        args: [join(OUT, agent, 'hook.cjs'), name],
        input: JSON.stringify(payload),
        env: box.env,
        before: () => rmSync(join(box.home, 'sessions', agent, 'starts.json'), { force: true }),
        check: (text) =>
          agent === 'codex' && name === 'SessionStart' ? text.includes('Never push') : agent in box.sidecar(),
      });
      return [agent, name, times(ratio), `1.30×: ${verdict(ratio <= 1.3)}`];
    });
  });
  printTable('Other agents’ hooks, against `node -e 0`', ['Agent', 'Hook', 'Ratio', 'Target'], rows);
}

export function statusLines(box) {
  const rival = (name) => program('rivals', 'node_modules', '.bin', name);
  const tools = {
    '`tidemark statusline`': [BIN, 'statusline'],
    '`ccusage statusline`': [rival('ccusage'), 'statusline', '--offline'],
    '`ccstatusline`': [rival('ccstatusline')],
  };
  const sizes = { '1 MB': MB, '100 MB': 100 * MB, '1 GB': 1000 * MB };
  // The transcript grows before each run, as it does between two real ones.
  const subject = {
    ...statusLineCall(box),
    before: () => box.transcript('bench').reply(205_000),
    check: (output) => output.trim() !== '',
  };
  const results = Object.values(sizes).map((bytes) => {
    grow(box, 'bench', bytes);
    return Object.values(tools).map((args) => againstNode({ ...subject, args }, args[0] === BIN ? 41 : 3));
  });
  const rows = Object.keys(tools).map((name, index) => [
    name,
    ...results.map((row) => `${times(row[index].ratio)}, +${row[index].extraMiB.toFixed(0)} MiB`),
  ]);
  printTable('Status lines, against `node -e 0`', ['Tool', ...Object.keys(sizes)], rows);
}
