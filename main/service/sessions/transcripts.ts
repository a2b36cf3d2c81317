import type { Agent } from '../../../core/agents/common/agent';
import type { SessionRef } from '../../../core/agents/common/storage';
import type { Compaction, Overview, TranscriptFacts } from '../../../core/rules/sessions/session';
import type { Measurement } from '../../../core/rules/sessions/size';

export type Located = SessionRef & { agent: Agent };
export type KnownTranscript = Located & TranscriptFacts & { overview: Overview };

export const keyOf = ({ path, id }: SessionRef): string => `${path} ${id}`;

function followCompaction(
  known: Compaction | undefined,
  { state, at, contextTokens }: Measurement,
): Compaction | undefined {
  if (state === 'compacted' && at) return { at };
  return known && { ...known, nextTokens: known.nextTokens ?? contextTokens ?? undefined };
}

/** What the agents' own storage last said of each listed session. */
export class Transcripts {
  private readonly known = new Map<string, KnownTranscript>();

  all(): KnownTranscript[] {
    return [...this.known.values()];
  }

  /** Reads a session again if it has changed. If that fails it is forgotten, so that no stale size stays up. */
  update({ agent, id, path }: Located): void {
    const key = keyOf({ id, path });
    const known = this.known.get(key);
    this.known.delete(key);
    const overview = agent.storage.overview({ id, path }, known?.overview);
    if (!overview) return;
    const compaction = followCompaction(known?.compaction, overview.measurement);
    this.known.set(key, { ...overview, overview, agent, id, path, compaction });
  }

  /** Keeps the `count` newest that changed since a time, and those in use. */
  trim(count: number, since: number, inUse: ReadonlySet<string>): void {
    const newestFirst = this.all().sort((a, b) => b.modifiedAt - a.modifiedAt);
    for (const [rank, session] of newestFirst.entries()) {
      if (!inUse.has(session.id) && (rank >= count || session.modifiedAt < since)) this.known.delete(keyOf(session));
    }
  }
}
