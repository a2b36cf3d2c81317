import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { InjectionCap } from '../../rules/agents/profile';
import { exceeds } from '../../rules/agents/profile';
import { Failed } from '../../rules/failures/failed';
import type { Failure } from '../../rules/failures/failure';
import { toIso } from '../../rules/time';
import { normalizeText } from '../files/document';
import { withLock } from '../files/lock';
import { listFolder, readText, statIfExists } from '../files/read';
import { writeAtomic } from '../files/write';
import type { Place } from '../projects/projects';
import { registerProject } from '../projects/projects';
import { memoryDir, memoryLock, memoryPaths } from './files';
import { fingerprintHandoff, previewStart } from './start';
import { deliveriesOf, resetDeliveries } from './starts';

export const MAX_HANDOFF_BYTES = 1_000_000;

export const historyDir = (place: Place): string => join(memoryDir(place), 'earlier-handoffs');

export const earlierHandoffs = (place: Place): string[] =>
  listFolder(historyDir(place))
    .filter((name) => name.endsWith('.md'))
    .sort()
    .reverse();

export function readEarlierHandoff(place: Place, name: string): string {
  if (!earlierHandoffs(place).includes(name)) throw new Failed({ code: 'handoff-unknown', name });
  return readText(join(historyDir(place), name)) ?? '';
}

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
  const saved: SavedHandoff = { path: memoryPaths(place).handoff, warnings: [] };

  withLock(place.home, memoryLock(place), () => {
    // Kept as bytes, so that even one that cannot be read is not lost.
    const old = statIfExists(saved.path) && readFileSync(saved.path);
    const oldText = normalizeText(old?.toString() ?? '').trim();
    if (old && oldText && oldText !== text.trim()) {
      saved.previous = join(
        historyDir(place),
        `${toIso(now).replaceAll(':', '-')}-${fingerprintHandoff(oldText).slice(0, 4)}.md`,
      );
      writeAtomic(saved.previous, old, { durable: true });
      if (deliveriesOf(place.home, place.project, fingerprintHandoff(oldText)).shown === 0) {
        saved.warnings.push({ code: 'handoff-undelivered', keptAs: saved.previous });
      }
    }
    writeAtomic(saved.path, text, { durable: true });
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
