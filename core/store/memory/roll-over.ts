import { hasFailed } from '../../rules/failures/failed';
import { type Aging, dueToMove } from '../../rules/memory/aging';
import { joinBlocks, sessionTag, splitBlocks } from '../../rules/memory/blocks';
import { DEFAULT_BUDGET, TIERS, type Tier } from '../../rules/memory/sections';
import { readDocument, saveDocument, withLines } from '../files/document';
import { withLock } from '../files/lock';
import { sweepTemporaryFiles } from '../files/write';
import type { Place } from '../projects/projects';
import { memoryDir, memoryLock, memoryPaths } from './files';

/** The destination is written first. A kill in between leaves an entry in both files, and the next run drops one. */
function move(tier: Tier, from: string, to: string, aging: Aging): void {
  const source = readDocument(from);
  const blocks = splitBlocks(source.text);
  const due = dueToMove(tier, blocks, aging);
  if (due.size === 0) return;

  const destination = readDocument(to);
  const present = new Set(splitBlocks(destination.text).map(({ text }) => text.trimEnd()));
  const missing = blocks.filter((block) => due.has(block) && !present.has(block.text.trimEnd()));
  if (missing.length > 0) saveDocument(to, withLines(destination.text, joinBlocks(missing)), destination.revision);
  saveDocument(from, joinBlocks(blocks.filter((block) => !due.has(block))), source.revision);
}

/** Moves entries now → today → recent → archive. It needs no model and loses no text. */
export function rollOver(place: Place, openSessionIds: readonly string[], now: number): void {
  const openTags = new Set(openSessionIds.map(sessionTag));
  // Moves are for good, and a small budget may only be a trial.
  const budget = Math.max(place.settings['thresholds.session_start_max_bytes'], DEFAULT_BUDGET);
  const aging = { now, isSessionOpen: (tag: string) => openTags.has(tag), shareBytes: budget / 3 };
  const paths = memoryPaths(place);
  withLock(place.home, memoryLock(place), () => {
    try {
      for (const [index, tier] of TIERS.entries()) {
        const next = TIERS[index + 1];
        if (next) move(tier, paths[tier], paths[next], aging);
      }
    } catch (error) {
      // Someone is editing. Their version stands, and the next run starts from it.
      if (!hasFailed(error, 'edited-meanwhile')) throw error;
    }
  });
  sweepTemporaryFiles(memoryDir(place), now);
}
