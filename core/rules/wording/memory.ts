import { whyUnreadable } from '../failures/explain';
import type { PlannedSection, Reason, SectionName } from '../memory/sections';

export const SECTION_TITLES: Record<SectionName, string> = {
  pins: 'Pins',
  handoff: 'Handoff',
  guidance: 'Subagent tip',
  now: 'Now',
  recent: 'Recent',
  today: 'Today',
  archive: 'Archive',
  notes: 'Note index',
};

export function explainReason({ reason, failure }: Pick<PlannedSection, 'reason' | 'failure'>): string {
  const phrases: Record<Reason, string> = {
    injected: 'injected whole',
    empty: 'empty',
    'switched-off': 'switched off in settings',
    'already-given': 'the session already has it',
    unreadable: `unreadable: ${whyUnreadable(failure)}`,
    'capped-by-config': 'larger than your limit for one file',
    'too-large': 'too large, run "tidemark doctor"',
    'long-archive': 'long enough to be searched instead',
    'after-compaction': 'listed after a compaction',
    forked: 'a fork keeps its history',
    'redelivery-cap': 'shown at earlier starts',
    'exceeds-budget': 'larger than the budget allows',
    'over-budget': 'over the budget',
  };
  return phrases[reason];
}
