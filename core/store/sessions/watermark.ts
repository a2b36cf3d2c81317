// How far into a session capture has got, as its agent marks a place.
import { join } from 'node:path';
import { sessionPath } from '../../rules/sessions/folder';
import { peekState, writeState } from '../files/state';
import { latestOf, oldWatermarks } from './format-1';

const watermarkPath = (home: string, id: string): string =>
  latestOf(home, id, 'watermark.json', join(oldWatermarks(home), id));

export const readWatermark = (home: string, id: string): object | undefined => peekState(watermarkPath(home, id));

export const writeWatermark = (home: string, id: string, cursor: object): void =>
  writeState(sessionPath(home, id, 'watermark.json'), cursor, { durable: true });
