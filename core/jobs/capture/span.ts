import type { Reading } from '../../agents/common/storage';
import type { Redact } from '../../rules/notes/redact';
import type { Entry } from '../../rules/sessions/entry';
import { rowNumber } from '../../store/queue/seen-rows';

const SUBSTANTIAL_BYTES = 200;
const SUBSTANTIAL_CALLS = 3;

export interface Span {
  reading: Reading;
  wasCaptured(row: number): boolean;
  redact: Redact;
}

type Said = Extract<Entry, { kind: 'prompt' | 'reply' }>;

function redacted(entry: Said, redact: Redact): Said {
  const text = redact(entry.text);
  if (entry.kind === 'prompt') return { ...entry, text };
  return {
    ...entry,
    text,
    calls: entry.calls.map((call) => ({ ...call, target: call.target && redact(call.target) })),
  };
}

/** The prompts and replies of a span that no other has had, redacted. Their ids are added to `taken`. */
export function* spanEntries(span: Span, taken = new Set<number>(), only?: Said['kind']): Generator<Said> {
  for (const row of span.reading.rows()) {
    const entries = row.entries.filter((entry) => entry.kind === 'prompt' || entry.kind === 'reply');
    const rowId = entries[0]?.rowId;
    if (rowId) {
      const id = rowNumber(rowId);
      if (taken.has(id) || span.wasCaptured(id)) continue;
      taken.add(id);
    }
    for (const entry of entries) if (entry.kind === (only ?? entry.kind)) yield redacted(entry, span.redact);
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

  add(entry: Said): void {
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
