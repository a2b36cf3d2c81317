import type { SessionRef, SessionStorage } from '../../agents/common/storage';
import { Branches } from '../../rules/sessions/branches';
import { type Entry, type Row, uncopied } from '../../rules/sessions/entry';
import { planTrim, type TrimPlan } from '../../rules/trim/plan';

/** A summary leaves the rows that it keeps just above its boundary. Each is looked for this far back. */
const KEPT_WITHIN = 200;

/** A rewind to before a trim is looked for this far back. Otherwise the chain only has a gap. */
const REWOUND_WITHIN = 10_000;

const isBoundary = ({ kind }: Entry): boolean => kind === 'boundary';

/** A rewind can lead to before a trim, and so undo it. Such a trim is given without its boundary. */
function* withoutUndoneTrims(newestFirst: Iterable<Row>, lastRow?: string): Generator<Row> {
  let ancestor: string | null | undefined = lastRow;
  let isTrimmed = false;
  let passed: Row[] = [];
  for (const row of newestFirst) {
    const { link, entries } = row;
    isTrimmed ||= entries.some((entry) => entry.kind === 'copy' && entry.isRebuilt);
    if (link && (ancestor === undefined ? !link.isAside : link.id === ancestor)) {
      ancestor = link.parent;
      yield* passed.map((undone) => (undone.entries.some(isBoundary) ? { ...undone, entries: [] } : undone));
      passed = [];
      yield row;
    } else if (passed.length === 0 && !(isTrimmed && entries.some(isBoundary))) yield row;
    else if (passed.push(row) > REWOUND_WITHIN) break;
  }
  yield* passed;
}

/** The rows since the last compaction, and those that it kept where they were. Oldest first. */
function heldRows(newestFirst: Iterable<Row>): Row[] {
  const rows: Row[] = [];
  let wanted: Set<string | undefined> | undefined;
  let passed = 0;
  for (const row of newestFirst) {
    if (!wanted) {
      const boundary = row.entries.find((entry) => entry.kind === 'boundary');
      if (boundary) wanted = new Set(boundary.keptRowIds);
      else rows.push(row);
    } else if (wanted.delete(row.link?.id)) {
      // As copies, because their sizes are from before the compaction.
      rows.push({ place: row.place, entries: row.entries.map((of) => ({ kind: 'copy', of, isRebuilt: false })) });
    } else passed++;
    if (wanted?.size === 0 || passed > KEPT_WITHIN) break;
  }
  return rows.reverse();
}

/** What a session's context holds, oldest first. It costs what the context does, however long the session has been. */
function heldEntries(storage: SessionStorage, session: SessionRef, lastRow?: string): Entry[] {
  const branches = new Branches<Entry>();
  for (const { entries, link } of heldRows(withoutUndoneTrims(storage.newestFirst?.(session) ?? [], lastRow))) {
    branches.enter(link);
    for (const entry of entries) {
      const said = uncopied(entry);
      if (said.kind === 'prompt' && !said.isMidTurn) branches.open();
      branches.add(entry);
    }
  }
  return branches.current(lastRow);
}

export const planTrimOf = (storage: SessionStorage, session: SessionRef, lastRow?: string): TrimPlan =>
  planTrim(heldEntries(storage, session, lastRow));
