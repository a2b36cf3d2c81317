import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MEMORY_FILES } from '../core/memory/sections';
import { BIN } from '../testing/sandbox';
import { againstNode, grow, MB, printTable, times, verdict } from './measure';
import { writeNotes } from './notes';

const context_window = { context_window_size: 1e6, current_usage: { input_tokens: 205_000 } };
const SIZES = { '1 MB': MB, '1 GB': 1000 * MB };

export function hooks(box) {
  // A full sidecar, as a regular user has.
  for (let index = 0; index < 31; index++) box.finishTurn(`other-${index}`, 50_000);
  const { dir } = box.json('memory');
  for (const name of MEMORY_FILES)
    box.write(join(dir, `${name}.md`), `- 2026-01-01 09:00 [bench] ${name} ${'word '.repeat(20)}\n`.repeat(20));
  writeNotes(box, 5000);
  box.hook('SessionStart', 'bench');
  box.worker();
  box.configure({ thresholds: { handoff_max_redeliveries: 0 } });
  // So that each run is a new session's start.
  const forgetStarts = () => rmSync(join(box.home, 'projects', basename(dir), 'starts', 'bench.json'), { force: true });
  const hook = (event, fields = {}) => box.hookCall(event, 'bench', fields);
  const cases = [
    [
      'Stop',
      1.25,
      {
        ...hook('Stop', { last_assistant_message: 'Done.' }),
        check: () => box.sidecar().bench.context_tokens === 205_000,
      },
    ],
    [
      'SessionStart (13 KB of memory, 5,000 notes)',
      1.3,
      {
        ...hook('SessionStart', { source: 'startup' }),
        before: forgetStarts,
        check: (output) => output.includes('## Handoff'),
      },
    ],
    [
      '`tidemark statusline`',
      1.25,
      { ...hook('Stop', { context_window }), args: [BIN, 'statusline'], check: (output) => output.includes('205k') },
    ],
    ['UserPromptSubmit', 1.25, hook('UserPromptSubmit')],
  ];
  const results = Object.values(SIZES).map((bytes) => {
    grow(box, 'bench', bytes);
    return cases.map(([, , subject]) => againstNode(subject));
  });
  const rows = cases.map(([name, target], index) => {
    const row = results.map((bySize) => bySize[index]);
    const cells = row.map(
      ({ ratio, ms, extraMiB }) => `${times(ratio)} (${ms.toFixed(0)} ms, +${extraMiB.toFixed(1)} MiB)`,
    );
    return [name, ...cells, `${times(target)}: ${verdict(row.every(({ ratio }) => ratio <= target))}`];
  });
  printTable(
    `Hooks, against \`node -e 0\` (${results[0][0].nodeMs.toFixed(0)} ms)`,
    ['Hook', ...Object.keys(SIZES), 'Target'],
    rows,
  );
}
