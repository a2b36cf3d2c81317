import { closeSync, openSync, readSync } from 'node:fs';
import { hashOf } from '../../rules/hash';
import { asCount } from '../../rules/values';
import { pathIn } from '../files/home';
import { peekState, writeState } from '../files/state';

const NEWLINE = 0x0a;
const TAIL_BYTES = 256;

/** How far into a transcript capture has got. */
export interface Watermark {
  lines: number;
  bytes: number;
  /** Of the bytes just before it, to notice a transcript that was replaced. */
  tail: string;
}

const START: Watermark = { lines: 0, bytes: 0, tail: '' };

export const watermarkPath = (home: string, sessionId: string): string => pathIn(home, 'watermarks', sessionId);

export const writeWatermark = (home: string, sessionId: string, mark: Watermark): void =>
  writeState(watermarkPath(home, sessionId), mark, { durable: true });

function tailBefore(file: number, bytes: number): string {
  const tail = Buffer.alloc(Math.min(bytes, TAIL_BYTES));
  readSync(file, tail, 0, tail.length, bytes - tail.length);
  return hashOf(tail.toString('latin1'));
}

/** The whole lines from a session's watermark to `end`. A watermark that no longer fits its file restarts from the top. */
export function nextSpan(
  home: string,
  sessionId: string,
  path: string,
  end: number,
): { from: Watermark; to: Watermark } {
  const stored = peekState(watermarkPath(home, sessionId));
  const file = openSync(path, 'r');
  try {
    const mark = { lines: asCount(stored?.lines) ?? 0, bytes: asCount(stored?.bytes) ?? 0, tail: String(stored?.tail) };
    const from = tailBefore(file, mark.bytes) === mark.tail ? mark : START;
    let { lines, bytes } = from;
    const buffer = Buffer.allocUnsafe(1024 * 1024);
    for (let position = bytes; position < end; ) {
      const chunk = buffer.subarray(0, readSync(file, buffer, 0, Math.min(buffer.length, end - position), position));
      if (chunk.length === 0) break;
      for (let index = chunk.indexOf(NEWLINE); index >= 0; index = chunk.indexOf(NEWLINE, index + 1)) {
        lines++;
        bytes = position + index + 1;
      }
      position += chunk.length;
    }
    return { from, to: { lines, bytes, tail: tailBefore(file, bytes) } };
  } finally {
    closeSync(file);
  }
}
