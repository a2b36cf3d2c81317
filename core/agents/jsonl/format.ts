import type { Entry, Link, Row } from '../../rules/sessions/entry';
import type { Request } from '../../rules/sessions/usage';
import type { Json } from '../../rules/values';
import type { Line } from '../../store/files/rows';

export type CacheUse = Pick<Request, 'cacheRead' | 'cacheWritten' | 'cacheTtlMs'>;

/** What the rows of an append-only file of JSON lines mean. */
export interface TranscriptFormat {
  /** Every row that settles the context size contains one of these, so the rest need not be parsed. */
  sizeMarks: readonly string[];
  entries(row: Json): Entry[];
  /** Of a row that is a reply. */
  cacheUse(row: Json): CacheUse;
  link(row: Json): Link | undefined;
  /** The session that a row, up to the first prompt, says this one was forked from. */
  forkedFrom?(row: Json): string | undefined;
}

export const rowOf = (format: TranscriptFormat, { row, start }: Line): Row => ({
  entries: format.entries(row),
  link: format.link(row),
  place: start,
});
