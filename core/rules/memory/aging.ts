// Which entries have outstayed their tier.
import { byteLength } from '../format';
import { DAY, localDate } from '../time';
import type { Block } from './blocks';
import type { Tier } from './sections';

export interface Aging {
  now: number;
  isSessionOpen(tag: string): boolean;
  /** The most that `today` or `recent` may hold. */
  shareBytes: number;
}

export function dueToMove(tier: Tier, blocks: readonly Block[], { now, isSessionOpen, shareBytes }: Aging): Set<Block> {
  const dated = blocks.filter((block): block is Block & { date: string } => block.date !== undefined);
  const today = localDate(now);
  if (tier === 'archive') return new Set();
  if (tier === 'now')
    return new Set(dated.filter(({ session, date }) => (session ? !isSessionOpen(session) : date < today)));

  const weekAgo = localDate(now - 7 * DAY);
  const due = new Set<Block>(dated.filter(({ date }) => (tier === 'today' ? date < today : date <= weekAgo)));
  let bytes = blocks.reduce((sum, block) => sum + (due.has(block) ? 0 : byteLength(block.text)), 0);
  for (const oldest of dated
    .filter((block) => !due.has(block))
    .sort((a, b) => Number(a.date > b.date) - Number(a.date < b.date))) {
    if (bytes <= shareBytes) break;
    due.add(oldest);
    bytes -= byteLength(oldest.text);
  }
  return due;
}
