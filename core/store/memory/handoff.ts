import type { InjectionCap } from '../../rules/agents/profile';
import { exceeds } from '../../rules/agents/profile';
import { Failed } from '../../rules/failures/failed';
import type { Failure } from '../../rules/failures/failure';
import { normalizeText } from '../files/document';
import { replaceText } from '../files/kept';
import { withLock } from '../files/lock';
import { readBytes } from '../files/read';
import type { Place } from '../projects/projects';
import { registerProject } from '../projects/projects';
import { keepingOf } from './earlier';
import { assertWritable, memoryLock, memoryPaths } from './files';
import { fingerprintHandoff, previewStart } from './start';
import { deliveriesOf, resetDeliveries } from './starts';

export const MAX_HANDOFF_BYTES = 1_000_000;

export interface SavedHandoff {
  path: string;
  /** Where the one that it replaced is kept. */
  previous?: string;
  warnings: Failure[];
}

export function saveHandoff(place: Place, source: string, now: number, cap: InjectionCap | undefined): SavedHandoff {
  const text = `${normalizeText(source).trim()}\n`;
  if (text === '\n') throw new Failed({ code: 'handoff-empty' });
  if (Buffer.byteLength(text) > MAX_HANDOFF_BYTES) throw new Failed({ code: 'handoff-too-large' });
  assertWritable(place);
  const saved: SavedHandoff = { path: memoryPaths(place).handoff, warnings: [] };

  withLock(place.home, memoryLock(place), () => {
    const keptAs = replaceText(saved.path, text, keepingOf(place, 'handoff', 'replaced', now));
    if (keptAs) {
      saved.previous = keptAs;
      const fingerprint = fingerprintHandoff(normalizeText(readBytes(keptAs).toString()));
      if (deliveriesOf(place.home, place.project, fingerprint).shown === 0)
        saved.warnings.push({ code: 'handoff-undelivered', keptAs });
    }
    registerProject(place.home, place.project);
    resetDeliveries(place.home, place.project);
  });

  const next = previewStart(place, 'startup');
  const planned = next.sections.find(({ name }) => name === 'handoff');
  if (exceeds(next.text, cap)) saved.warnings.push({ code: 'memory-over-cap', agent: cap.agent, cap: cap.characters });
  if (planned?.reason === 'switched-off') saved.warnings.push({ code: 'handoff-switched-off' });
  else if (planned && !planned.injected) saved.warnings.push({ code: 'handoff-does-not-fit', bytes: planned.bytes });
  return saved;
}
