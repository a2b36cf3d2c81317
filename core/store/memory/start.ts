// A session start: previewing it, and delivering it.

import { hashOf } from '../../rules/hash';
import { planInjection } from '../../rules/injection/plan';
import type { Plan, Section, StartSource } from '../../rules/memory/sections';
import type { Place } from '../projects/projects';
import { registerProject } from '../projects/projects';
import { takeNewPins } from '../sessions/live';
import { readSections } from './files';
import { countDelivery, deliveriesOf, readLedger, writeLedger } from './starts';

export interface Preview extends Plan {
  handoffDeliveries: number;
  handoffShown: number;
  handoffFingerprint: string;
}

export const fingerprintHandoff = (text: string | undefined): string => hashOf(text?.trim() ?? '');

/** Changes nothing on disk. `replacing` stands in for sections that are not saved yet. */
export function previewStart(
  place: Place,
  source: StartSource,
  sessionId?: string,
  replacing: Section[] = [],
): Preview {
  const { home, project, settings } = place;
  const isSameSession = source === 'resume' || source === 'compact';
  const sections = readSections(place, isSameSession ? sessionId : undefined).map(
    (section) => replacing.find(({ name }) => name === section.name) ?? section,
  );
  const handoffFingerprint = fingerprintHandoff(sections.find(({ name }) => name === 'handoff')?.text);
  const { total: handoffDeliveries, shown: handoffShown } = deliveriesOf(home, project, handoffFingerprint);
  const resumedId = source === 'resume' ? sessionId : undefined;
  const given = resumedId ? readLedger(place, resumedId).given : '';
  return {
    ...planInjection(sections, { source, settings, handoffDeliveries: handoffShown, given, resumedId }),
    handoffShown,
    handoffDeliveries,
    handoffFingerprint,
  };
}

export interface Delivery {
  sessionId: string;
  source: StartSource;
  isInteractive: boolean;
  at: number;
  /** The agent swapped the text for a preview, so nothing arrived. */
  isCut?: boolean;
}

/** What a context held before this start. A fork does not name its parent, which had about what a new session gets. */
function inherited(place: Place, source: StartSource, given: string): string {
  if (source === 'fork') return `${previewStart(place, 'startup').text}\n`;
  return source === 'resume' ? given : '';
}

/** Call it once the text is out, so that a home that cannot be written to still gives its memory. */
export function recordStart(place: Place, delivery: Delivery, preview: Preview): void {
  const { home, project } = place;
  const { sections, text, bytes, handoffFingerprint: fingerprint } = preview;
  const handoff = sections.find(({ name }) => name === 'handoff');
  const counts =
    delivery.isInteractive &&
    !delivery.isCut &&
    (handoff?.injected || (handoff?.listed && handoff.reason === 'redelivery-cap'));

  const ledger = readLedger(place, delivery.sessionId);
  const namesOf = (how: 'injected' | 'listed'): Section['name'][] =>
    sections.filter((section) => section[how]).map(({ name }) => name);
  writeLedger(place, delivery.sessionId, {
    given: inherited(place, delivery.source, ledger.given) + (text && !delivery.isCut ? `${text}\n` : ''),
    starts: [...ledger.starts, { ...delivery, bytes, text, injected: namesOf('injected'), listed: namesOf('listed') }],
  });
  registerProject(home, project, place.worktree);
  // Pins that were waiting for a prompt have just been given.
  if (sections[0]?.injected && !delivery.isCut) takeNewPins(home, delivery.sessionId);
  if (counts) countDelivery(home, project, fingerprint, handoff.injected);
}
