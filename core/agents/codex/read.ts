import type { Entry, Row, RowPlace } from '../../rules/sessions/entry';
import { parseTime } from '../../rules/time';
import { asCount, asObject, type Json } from '../../rules/values';
import { rowsBackward, rowsForward } from '../../store/files/rows';
import { withProgress } from '../common/progress';
import type { Cursor, Reading } from '../common/storage';
import { type Count, countOf, entriesOf, joined, rowIdOf, type Work, workOf } from './format';
import type { Part } from './rollouts';

const CHUNK_BYTES = 1024 * 1024;
const MARKS = ['"event_msg"', '"compacted"', '"session_meta"'];

/** A cursor, or an end. */
export interface Position {
  file: string;
  bytes: number;
}

interface PlacedLine {
  row: Json;
  place: string;
  /** Counted through all the parts. */
  end: number;
}

/** A session's parts, oldest first, as one run of bytes. */
export class Thread {
  readonly size: number;
  private readonly parts: (Part & { offset: number })[] = [];

  constructor(newestFirst: Iterable<Part>) {
    let offset = 0;
    for (const part of [...newestFirst].reverse()) {
      this.parts.push({ ...part, offset });
      offset += part.size;
    }
    this.size = offset;
  }

  /** Undefined if it has been rewound away. */
  offsetOf(position: unknown): number | undefined {
    const { file, bytes } = asObject(position);
    const part = this.parts.find((each) => each.file === file);
    return part && Number(bytes) <= part.size ? part.offset + Number(bytes) : undefined;
  }

  positionOf(offset: number): Position {
    const part = this.parts.find((each) => offset <= each.offset + each.size);
    return { file: part?.file ?? '', bytes: offset - (part?.offset ?? 0) };
  }

  /** Where a reading stops for an end that was noted earlier: at the last whole row, or where a rewind has cut it. */
  stopFor(end: unknown): number {
    const last = this.parts.at(-1);
    const part = end === undefined ? last : this.parts.find(({ file }) => file === asObject(end).file);
    if (!part) return last?.offset ?? 0;
    const [line] = rowsBackward(part.path, { to: Math.min(part.size, asCount(asObject(end).bytes) ?? part.size) });
    return part.offset + (line?.end ?? 0);
  }

  *lines(from: number, to = this.size, { marks = MARKS, chunkBytes = CHUNK_BYTES } = {}): Generator<PlacedLine> {
    for (const { path, file, offset, size } of this.parts) {
      const span = { from: Math.max(0, from - offset), to: Math.min(size, to - offset) };
      if (span.from >= span.to) continue;
      for (const { row, start, end } of rowsForward(path, { ...span, marks, chunkBytes }))
        yield { row, place: `${file} ${start}`, end: offset + end };
    }
  }
}

const placed = ({ row, place, end }: PlacedLine, entries: Entry[]): Row & { end: number } => ({
  entries: entries.map((entry) => ({ rowId: rowIdOf(row), at: parseTime(row.timestamp), ...entry })),
  place,
  end,
});

/** The pieces of one answer become one reply, which has its size before its tools' results, as the context did. */
function* rowsOf(lines: Iterable<PlacedLine>): Generator<Row & { end: number }> {
  let open: { line: PlacedLine; works: Work[]; count?: Count } | undefined;
  function* close(): Generator<Row & { end: number }> {
    if (!open) return;
    const [{ line, count }, { results, ...said }] = [open, joined(open.works)];
    open = undefined;
    yield placed(line, [{ kind: 'reply', replyId: count?.id, tokens: count?.tokens, ...said }, ...results]);
  }
  for (const line of lines) {
    const [work, count, entries] = [workOf(line.row), countOf(line.row), entriesOf(line.row)];
    if (!work && !count && entries.length === 0) continue;
    // The count before a summary is the summariser's own.
    if (line.row.type === 'compacted' && open?.works.length === 0) open = undefined;
    if (open?.count || entries.length > 0) yield* close();
    if (entries.length > 0) {
      yield placed(line, entries);
      continue;
    }
    open ??= { line, works: [] };
    open.line.end = line.end;
    open.count = count;
    if (work) open.works.push(work);
  }
  yield* close();
}

export function read(thread: Thread, after: Cursor | undefined, end: unknown): Reading {
  const asked = thread.offsetOf(after);
  const from = asked ?? 0;
  const to = Math.max(from, thread.stopFor(end));
  return {
    isRestart: after !== undefined && asked === undefined,
    cursor: thread.positionOf(to),
    rows: () => withProgress(rowsOf(thread.lines(from, to)), to),
  };
}

/** It ends with a count, so that no reply is split. */
export function stepAfter(thread: Thread, after: Cursor | undefined): { end: Position; progress: number } | undefined {
  const [line] = thread.lines((thread.offsetOf(after) ?? 0) + CHUNK_BYTES, undefined, { marks: ['"token_count"'] });
  return line && line.end < thread.size
    ? { end: thread.positionOf(line.end), progress: line.end / thread.size }
    : undefined;
}

export function entriesAt(thread: Thread, place: RowPlace): Entry[] {
  const [file, bytes] = String(place).split(' ');
  const [row] = rowsOf(
    thread.lines(thread.offsetOf({ file, bytes }) ?? thread.size, undefined, { chunkBytes: 16_384 }),
  );
  return row?.entries ?? [];
}
