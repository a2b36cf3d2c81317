import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Handlers } from '../../../core/rules/api/contract';
import type { History } from '../../../core/rules/history/view';
import type { Session } from '../../../core/rules/sessions/session';
import { MINUTE } from '../../../core/rules/time';
import type { Answer, Question } from './thread';

/** The thread starts when a page asks, and ends when none has for a while. */
export class Histories {
  private thread?: Worker;
  private idle?: NodeJS.Timeout;
  private lastId = 0;
  private readonly waiting = new Map<number, (answer: Omit<Answer, 'id'>) => void>();

  constructor(
    private readonly outDir: string,
    private readonly sessionById: (id: string) => Session,
  ) {}

  readonly handlers: Handlers<'history.'> = {
    'history.read': async ({ sessionId }) =>
      ((await this.ask('history', sessionId)) as History | undefined) ?? { progress: 1, points: [], receipts: [] },
    'history.sparkline': async ({ sessionId }) =>
      ((await this.ask('sparkline', sessionId)) as number[] | undefined) ?? [],
  };

  stop(cause = 'Reading the history was stopped.'): void {
    clearTimeout(this.idle);
    void this.thread?.terminate();
    this.thread = undefined;
    for (const settle of this.waiting.values()) settle({ error: cause });
  }

  private async ask(kind: Question['kind'], sessionId: string): Promise<Answer['value']> {
    const { transcriptPath: path, agent } = this.sessionById(sessionId);
    if (!path) return undefined;
    this.thread ??= new Worker(join(this.outDir, 'main', 'history.cjs'))
      .on('message', (answer: Answer) => this.waiting.get(answer.id)?.(answer))
      .on('error', (error: Error) => this.stop(error.message));
    clearTimeout(this.idle);
    this.idle = setTimeout(() => this.stop(), 2 * MINUTE).unref();
    const id = ++this.lastId;
    this.thread.postMessage({ id, kind, path, agent } satisfies Question);
    const { value, error } = await new Promise<Omit<Answer, 'id'>>((resolve) => this.waiting.set(id, resolve));
    this.waiting.delete(id);
    if (error) throw new Error(error);
    return value;
  }
}
