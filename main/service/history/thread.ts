// Runs in a worker thread, so that reading a huge transcript never holds up the tray or the window.
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort } from 'node:worker_threads';
import { agentById } from '../../../core/agents';
import { HistoryReader, recentSizes } from '../../../core/jobs/history/reader';
import type { History } from '../../../core/rules/history/view';
import { causeOf } from '../../../core/rules/values';

const KEPT_READERS = 4;
const PATIENCE_MS = 150;

export interface Question {
  id: number;
  kind: 'history' | 'sparkline';
  path: string;
  agent?: string;
}

export type Answer = { id: number; value?: History | number[]; error?: string };

const readers = new Map<string, HistoryReader>();
const sparklines = new Map<string, { size: number; sizes: number[] }>();

async function history({ path, agent }: Question): Promise<History> {
  const reader = readers.get(path) ?? new HistoryReader(path, agentById(agent).format);
  readers.delete(path);
  readers.set(path, reader);
  for (const old of [...readers.keys()].slice(0, -KEPT_READERS)) readers.delete(old);
  await Promise.race([reader.catchUp(), sleep(PATIENCE_MS)]);
  return reader.history;
}

function sparkline({ path, agent }: Question): number[] {
  const { size } = statSync(path);
  const known = sparklines.get(path);
  const sizes = known?.size === size ? known.sizes : recentSizes(path, size, agentById(agent).format);
  sparklines.set(path, { size, sizes });
  return sizes;
}

parentPort?.on('message', async (question: Question) => {
  const answer: Answer = { id: question.id };
  try {
    answer.value = question.kind === 'history' ? await history(question) : sparkline(question);
  } catch (error) {
    answer.error = causeOf(error);
  }
  parentPort?.postMessage(answer);
});
