// How far into a session capture has got, as its agent marks a place.
import { join } from 'node:path';
import { sessionPath } from '../../rules/sessions/folder';
import { peekState, writeState } from '../files/state';
import { latestOf, oldWatermarks } from './format-1';
import { hasOldHooks } from './records';

const watermarkPath = (home: string, id: string): string =>
  latestOf(home, id, 'watermark.json', join(oldWatermarks(home), id));

export const readWatermark = (home: string, id: string): object | undefined => peekState(watermarkPath(home, id));

/** Old hooks and their workers look only in the old place, and would skip or repeat a span without it. */
export function writeWatermark(home: string, id: string, cursor: object): void {
  const path = hasOldHooks(home, id) ? join(oldWatermarks(home), id) : sessionPath(home, id, 'watermark.json');
  writeState(path, cursor, { durable: true });
}
