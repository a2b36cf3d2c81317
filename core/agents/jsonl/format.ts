import type { Entry } from '../../rules/sessions/entry';
import type { Json } from '../../rules/values';

/** What the rows of an append-only file of JSON lines mean. */
export interface TranscriptFormat {
  /** Every row that settles the context size contains one of these, so the rest need not be parsed. */
  sizeMarks: readonly string[];
  entries(row: Json): Entry[];
}
