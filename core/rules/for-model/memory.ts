// The words that a session is given.
import { whyUnreadable } from '../failures/explain';
import type { PlannedSection, Reason, SectionName } from '../memory/sections';

export const GUIDANCE =
  'Hand heavy multi-step work (wide searches, long logs, many-file edits) to subagents, and keep only their conclusions here. Their transcripts stay out of this context.';

const INTRODUCTION = '# Project memory (Tidemark)';
const LISTING = '## Not loaded. Read these if you need them';
const LISTING_WITHOUT_PATHS = '## Not loaded. `tidemark memory` gives their paths';

const HEADINGS: Record<SectionName, string> = {
  pins: 'Pinned by the user. These still apply',
  handoff: 'Handoff from an earlier session',
  cleared: 'The conversation that the user just cleared. Go on with it only if asked',
  handoffs: 'Handoffs for other work. Read one only if asked to take it over',
  guidance: 'Keeping this context small',
  now: 'Now',
  recent: 'Recent days',
  // Entries move on only when a worker or the app runs, so these may be from an earlier day.
  today: 'Sessions that ended lately',
  archive: 'Archive',
  notes: 'Recent notes. Read one when its subject comes up',
};

const WHY_LISTED: Partial<Record<Reason, string>> = {
  'capped-by-config': 'capped by config',
  'too-large': 'too large, run `tidemark doctor`',
  'long-archive': 'older entries; search it, do not read it whole',
  'after-compaction': 'listed after a compaction',
  forked: 'a fork keeps its history',
  'redelivery-cap': 'shown at earlier starts',
  'exceeds-budget': 'larger than the budget allows',
  'over-budget': 'over the budget',
};

const whyListed = ({ reason, failure }: Pick<PlannedSection, 'reason' | 'failure'>): string =>
  WHY_LISTED[reason] ?? `unreadable: ${whyUnreadable(failure)}`;

export const sectionBlock = (name: SectionName, text: string, about?: string): string =>
  `\n\n## ${HEADINGS[name]}\n${about ? `${about}\n\n` : ''}${text}`;

export const listingLine = (
  section: Pick<PlannedSection, 'name' | 'path' | 'bytes' | 'reason' | 'failure'>,
  hasPaths: boolean,
): string => `\n- ${hasPaths ? section.path : section.name} (${section.bytes} bytes; ${whyListed(section)})`;

export function assemble(blocks: readonly string[], listings: readonly string[], hasPaths: boolean): string {
  const listing = listings.length > 0 ? `\n\n${hasPaths ? LISTING : LISTING_WITHOUT_PATHS}${listings.join('')}` : '';
  return blocks.length > 0 || listing ? INTRODUCTION + blocks.join('') + listing : '';
}
