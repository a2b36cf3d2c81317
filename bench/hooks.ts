import { againstNode, grow, MB, printTable, times, verdict } from './measure';

const SIZES = { '1 MB': MB, '1 GB': 1000 * MB };

export function hooks(box) {
  // A full sidecar, as a regular user has.
  for (let index = 0; index < 31; index++) box.finishTurn(`other-${index}`, 50_000);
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
