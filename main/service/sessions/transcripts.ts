import { describe } from '../../../core/agents/jsonl/describe';
import { measure } from '../../../core/agents/jsonl/measure';
import type { Compaction, TranscriptFacts } from '../../../core/rules/sessions/session';
import type { Measurement } from '../../../core/rules/sessions/size';
import { statIfExists } from '../../../core/store/files/read';
import type { TranscriptFile } from './discover';

export type KnownTranscript = TranscriptFile & TranscriptFacts & { inode: number };

function followCompaction(
  known: Compaction | undefined,
  { state, at, contextTokens }: Measurement,
): Compaction | undefined {
  if (state === 'compacted' && at) return { at };
  return known && { ...known, nextTokens: known.nextTokens ?? contextTokens ?? undefined };
}

/** The latest facts of each listed transcript, by path. */
export class Transcripts {
  private readonly known = new Map<string, KnownTranscript>();

  all(): KnownTranscript[] {
    return [...this.known.values()];
  }

  /** Reads a file again if it has changed. If that fails it is forgotten, so that no stale size stays up. */
  update({ agent, id, path }: TranscriptFile): void {
    const known = this.known.get(path);
    this.known.delete(path);
    const stats = statIfExists(path);
    if (!stats?.isFile()) return;
    const { size, mtimeMs: modifiedAt, ino: inode } = stats;
    const isSameFile = known?.inode === inode;
    if (isSameFile && known.size === size && known.modifiedAt === modifiedAt) {
      this.known.set(path, known);
      return;
    }
    const earlier = isSameFile && known.size < size ? known : undefined;
    const measurement = measure(path, agent.format);
    const compaction = followCompaction(earlier?.compaction, measurement);
    const description = describe(path, size, agent.format, earlier);
    this.known.set(path, { ...description, agent, id, path, size, modifiedAt, inode, measurement, compaction });
  }

  /** Keeps the `count` newest that changed since a time, and those in use. */
  trim(count: number, since: number, inUse: ReadonlySet<string>): void {
    const newestFirst = this.all().sort((a, b) => b.modifiedAt - a.modifiedAt);
    for (const [rank, { path, id, modifiedAt }] of newestFirst.entries()) {
      if (!inUse.has(id) && (rank >= count || modifiedAt < since)) this.known.delete(path);
    }
  }
}
