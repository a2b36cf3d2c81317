export type SizeState = 'measured' | 'compacted' | 'unmeasured';

export interface Measurement {
  state: SizeState;
  contextTokens: number | null;
  /** When the reply or the compaction was written. */
  at?: number;
}

/** Hooks hear of a compaction before its boundary is on disk. Until then the last reply's size is stale. */
export function afterCompaction(measurement: Measurement, compactedAt: number | undefined): Measurement {
  if (compactedAt === undefined || measurement.state === 'compacted') return measurement;
  const isNewer = measurement.state === 'measured' && (measurement.at ?? Number.POSITIVE_INFINITY) > compactedAt;
  return isNewer ? measurement : { state: 'compacted', contextTokens: null, at: compactedAt };
}
