import { statSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { HistoryBuilder } from '../../rules/history/builder';
import type { History } from '../../rules/history/view';
import type { TranscriptFormat } from '../../rules/sessions/entry';
import { rowsBackward, rowsForward } from '../../store/files/rows';

const BYTES_PER_TURN = 2_000_000;
const SPARKLINE = { points: 60, bytes: 4_000_000 };

/** Follows one transcript, reading each row once. */
export class HistoryReader {
  private builder = new HistoryBuilder();
  private read = { bytes: 0, inode: 0 };
  private size = 0;
  private running?: Promise<void>;

  constructor(
    private readonly path: string,
    private readonly format: TranscriptFormat,
  ) {}

  catchUp(): Promise<void> {
    this.running ??= this.readOn().finally(() => {
      this.running = undefined;
    });
    return this.running;
  }

  get history(): History {
    if (this.running) return { progress: Math.min(0.99, this.read.bytes / (this.size || 1)), points: [], receipts: [] };
    return { progress: 1, points: this.builder.points, receipts: this.builder.receipts };
  }

  private async readOn(): Promise<void> {
    const { size, ino: inode } = statSync(this.path);
    if (size < this.read.bytes || inode !== this.read.inode) {
      this.builder = new HistoryBuilder();
      this.read = { bytes: 0, inode };
    }
    this.size = size;
    let pausedAt = this.read.bytes;
    for (const { row, end } of rowsForward(this.path, { from: this.read.bytes, to: size })) {
      for (const entry of this.format.entries(row)) this.builder.add(entry);
      this.read.bytes = end;
      if (end - pausedAt < BYTES_PER_TURN) continue;
      pausedAt = end;
      await nextTurn();
    }
  }
}

/** The latest sizes, oldest first, from the end of a transcript alone. */
export function recentSizes(path: string, size: number, format: TranscriptFormat): number[] {
  const sizes = new Map<unknown, number>();
  for (const { row, start } of rowsBackward(path, { from: size - SPARKLINE.bytes, marks: format.sizeMarks })) {
    for (const entry of format.entries(row)) {
      if (entry.kind === 'reply' && entry.tokens && !sizes.has(entry.replyId))
        sizes.set(entry.replyId ?? start, entry.tokens);
    }
    if (sizes.size >= SPARKLINE.points) break;
  }
  return [...sizes.values()].reverse();
}
