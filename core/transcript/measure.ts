import type { TranscriptFormat } from './entry';
import { rowsBackward } from './rows';
import type { Measurement } from './size';

/** The size of the last main-loop reply that has one, unless a compaction came after it. */
export function measure(path: string, format: TranscriptFormat): Measurement {
  for (const { row } of rowsBackward(path, { marks: format.sizeMarks })) {
    for (const entry of format.entries(row)) {
      if (entry.kind === 'boundary') return { state: 'compacted', contextTokens: null, at: entry.at };
      if (entry.kind === 'reply' && entry.tokens)
        return { state: 'measured', contextTokens: entry.tokens, at: entry.at };
    }
  }
  return { state: 'unmeasured', contextTokens: null };
}
