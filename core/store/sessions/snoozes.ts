// Snoozes from the command line. The service alone writes reminders' state, so they wait here until it takes them.
import { hashOf } from '../../rules/hash';
import { asText, parseObject } from '../../rules/values';
import { pathIn } from '../files/home';
import { listFolder, readText } from '../files/read';
import { writeState } from '../files/state';
import { takeFile } from '../files/write';

export interface Snooze {
  /** Without one, it holds them all. */
  sessionId?: string;
  /** Zero ends it. */
  until: number;
}

/** It replaces one for the same session that is still waiting. */
export const leaveSnooze = (home: string, snooze: Snooze): void =>
  writeState(pathIn(home, 'snoozes', `${snooze.sessionId ? hashOf(snooze.sessionId) : 'all'}.json`), snooze);

export function waitingSnoozes(home: string, { takes }: { takes: boolean }): Snooze[] {
  const names = listFolder(pathIn(home, 'snoozes')).filter((name) => name.endsWith('.json'));
  return names.flatMap((name) => {
    const { sessionId, until } = parseObject((takes ? takeFile : readText)(pathIn(home, 'snoozes', name)) ?? '') ?? {};
    return typeof until === 'number' ? { sessionId: asText(sessionId), until } : [];
  });
}
