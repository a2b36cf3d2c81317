import type { Entry, TranscriptFormat } from '../../rules/sessions/entry';
import { rowsForward } from '../../store/files/rows';
import { rowNumber } from '../../store/queue/seen-rows';

const SUBSTANTIAL_BYTES = 200;
const SUBSTANTIAL_CALLS = 3;

export interface Span {
  path: string;
  format: TranscriptFormat;
  from: number;
  to: number;
  wasCaptured(row: number): boolean;
}

/** The prompts and replies of a span that no other has had. Their ids are added to `taken`. */
export function* spanEntries(
  span: Span,
  taken = new Set<number>(),
): Generator<Extract<Entry, { kind: 'prompt' | 'reply' }>> {
  for (const { row } of rowsForward(span.path, { from: span.from, to: span.to, chunkBytes: 1024 * 1024 })) {
    const entries = span.format.entries(row).filter((entry) => entry.kind === 'prompt' || entry.kind === 'reply');
    const rowId = entries[0]?.rowId;
    if (rowId) {
      const id = rowNumber(rowId);
      if (taken.has(id) || span.wasCaptured(id)) continue;
      taken.add(id);
    }
    yield* entries;
  }
}

/** How much happened. */
export class Tally {
  readonly editedFiles = new Set<string>();
  firstPrompt?: string;
  lastReply?: string;
  isEmpty = true;
  private bytes = 0;
  private calls = 0;

  add(entry: Extract<Entry, { kind: 'prompt' | 'reply' }>): void {
    this.isEmpty = false;
    this.bytes += Buffer.byteLength(entry.text);
    if (entry.kind === 'prompt') {
      this.firstPrompt ??= entry.text;
      return;
    }
    this.lastReply = entry.text.trim() || this.lastReply;
    this.calls += entry.calls.length;
    for (const { editsFile, target } of entry.calls) if (editsFile && target) this.editedFiles.add(target);
  }

  get isTrivial(): boolean {
    return this.bytes < SUBSTANTIAL_BYTES && this.calls < SUBSTANTIAL_CALLS && this.editedFiles.size === 0;
  }
}
