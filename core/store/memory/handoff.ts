import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatExact } from '../../rules/format';
import { CLIENT_CAP, explainReason } from '../../rules/memory/sections';
import { toIso } from '../../rules/time';
import { normalizeText } from '../files/document';
import { withLock } from '../files/lock';
import { listFolder, readText, statIfExists } from '../files/read';
import { writeAtomic } from '../files/write';
import { memoryDir, memoryLock, memoryPaths, type Place } from './files';
import { deliveriesOf, registerProject, resetDeliveries } from './ledger';
import { fingerprintHandoff, previewStart } from './start';

export const MAX_HANDOFF_BYTES = 1_000_000;

export const historyDir = (place: Place): string => join(memoryDir(place), 'earlier-handoffs');

export const earlierHandoffs = (place: Place): string[] =>
  listFolder(historyDir(place))
    .filter((name) => name.endsWith('.md'))
    .sort()
    .reverse();

export function readEarlierHandoff(place: Place, name: string): string {
  if (!earlierHandoffs(place).includes(name)) throw new Error(`There is no earlier handoff "${name}".`);
  return readText(join(historyDir(place), name)) ?? '';
}

export interface SavedHandoff {
  path: string;
  /** Where the one that it replaced is kept. */
  previous?: string;
  warnings: string[];
}

export function saveHandoff(place: Place, source: string, now: number): SavedHandoff {
  const text = `${normalizeText(source).trim()}\n`;
  if (text === '\n') throw new Error('The handoff is empty, so the last one stays.');
  if (Buffer.byteLength(text) > MAX_HANDOFF_BYTES) throw new Error('The handoff is over 1 MB, so the last one stays.');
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
      if (deliveriesOf(place.home, place.project, fingerprintHandoff(oldText)) === 0) {
        saved.warnings.push(`It replaces a handoff that was never delivered. That one is kept as ${saved.previous}.`);
      }
    }
    writeAtomic(saved.path, text, { durable: true });
    registerProject(place.home, place.project);
    resetDeliveries(place.home, place.project);
  });

  const next = previewStart(place, 'startup');
  const planned = next.sections.find(({ name }) => name === 'handoff');
  if (next.text.length > CLIENT_CAP) {
    saved.warnings.push(
      'Memory is now too big to be injected: Claude Code cuts it to a preview. Shorten it, or set a budget of at most 10,000.',
    );
  }
  if (planned && !planned.injected) {
    const size =
      planned.reason === 'switched-off' ? '' : `too big to be injected, at ${formatExact(planned.bytes)} bytes: `;
    saved.warnings.push(`The next session will not get this handoff (${size}${explainReason(planned)}).`);
  }
  return saved;
}
