import type { Row } from '../../rules/sessions/entry';

/** Each row's `end` as a share of `total`. The last is at 1, whatever bookkeeping follows it. */
export function* withProgress(
  rows: Iterable<Row & { end: number }>,
  total: number,
): Generator<Row & { progress: number }> {
  let held: (Row & { progress: number }) | undefined;
  for (const { end, ...row } of rows) {
    if (held) yield held;
    held = { ...row, progress: end / total };
  }
  if (held) yield { ...held, progress: 1 };
}
