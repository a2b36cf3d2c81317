// Runs in a worker thread, so that reading a huge transcript never holds up the tray or the window.

import { setTimeout as sleep } from 'node:timers/promises';
import { agentById } from '../../../core/agents';
import type { SessionRef } from '../../../core/agents/common/storage';
import { HistoryReader } from '../../../core/jobs/history/reader';
import type { History } from '../../../core/rules/history/view';
import type { Tasks } from '../runtime/tasks';
import { serveTasks } from '../runtime/tasks';

const KEPT_READERS = 4;
const PATIENCE_MS = 150;
const SPARKLINE_POINTS = 60;

const readers = new Map<string, HistoryReader>();

const historyTasks = {
  async history(_, agent: string, session: SessionRef): Promise<History> {
    const key = JSON.stringify(session);
    const reader = readers.get(key) ?? new HistoryReader(agentById(agent).storage, session);
    readers.delete(key);
    readers.set(key, reader);
    for (const old of [...readers.keys()].slice(0, -KEPT_READERS)) readers.delete(old);
    await Promise.race([reader.catchUp(), sleep(PATIENCE_MS)]);
    return reader.history;
  },
  sparkline: (_, agent: string, session: SessionRef) => agentById(agent).storage.recentSizes(session, SPARKLINE_POINTS),
} satisfies Tasks;

export type HistoryTasks = typeof historyTasks;

serveTasks(historyTasks);
