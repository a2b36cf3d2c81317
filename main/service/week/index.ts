import type { Handlers } from '../../../core/rules/api/contract';
import { MINUTE } from '../../../core/rules/time';
import type { Context, Feature } from '../runtime/context';
import { Thread } from '../runtime/thread';
import type { WeekTasks } from './thread';

/** The weekly view. Nothing is read for it until someone looks. */
export class Weeks implements Feature {
  private readonly thread: Thread;

  constructor(context: Context) {
    this.thread = new Thread('week', 2 * MINUTE, context);
  }

  readonly handlers: Handlers<'week.'> = {
    'week.read': ({ day }) => this.thread.runner<WeekTasks>()('read', day),
  };

  stop(): void {
    void this.thread.stop();
  }
}
