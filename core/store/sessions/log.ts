// The line break comes first, so that a line torn by a kill cannot spoil the next.
import type { SessionEvent } from '../../rules/sessions/events';
import { sessionPath } from '../../rules/sessions/folder';
import { statIfExists } from '../files/read';
import { rowsForward } from '../files/rows';
import { appendText } from '../files/write';

export const appendEvent = (home: string, id: string, event: SessionEvent): void =>
  appendText(sessionPath(home, id, 'log.jsonl'), `\n${JSON.stringify(event)}`);

export function readEvents(home: string, id: string): SessionEvent[] {
  const path = sessionPath(home, id, 'log.jsonl');
  return statIfExists(path) ? [...rowsForward(path)].map(({ row }) => row as SessionEvent) : [];
}
