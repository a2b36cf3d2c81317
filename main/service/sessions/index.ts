import type { Handlers } from '../../../core/rules/api/contract';
import { Failed } from '../../../core/rules/failures/failed';
import { compactionsIn, remindersIn } from '../../../core/rules/sessions/events';
import type { GaugedSession } from '../../../core/rules/sessions/session';
import { MINUTE } from '../../../core/rules/time';
import { readEvents } from '../../../core/store/sessions/log';
import type { Context, Feature, Round } from '../runtime/context';
import { SessionTracker } from './tracker';

const RESCAN_EVERY = 10 * MINUTE;

/** The listed sessions, with their limits. */
export class Sessions implements Feature {
  list: GaugedSession[] = [];
  isScanning = true;
  private lastScan = { at: 0, roots: '' };
  private readonly tracker: SessionTracker;

  constructor(private readonly context: Context) {
    this.tracker = new SessionTracker(context);
  }

  readonly handlers: Handlers<'sessions.'> = {
    'sessions.log': ({ sessionId }) => {
      const log = readEvents(this.context.home, sessionId);
      return { reminders: remindersIn(log), compactions: compactionsIn(log) };
    },
  };

  /** Whether old hooks have written what the sessions' own folders lack. */
  get needsAdopting(): boolean {
    return this.tracker.needsAdopting;
  }

  byId(id: string): GaugedSession {
    const session = this.list.find((candidate) => candidate.id === id);
    if (!session) throw new Failed({ code: 'session-unlisted' });
    return session;
  }

  read({ isPeriodic }: Round): void {
    this.list = this.tracker.read({ checksAll: isPeriodic });
  }

  watched(): string[] {
    return this.tracker.watchedFolders();
  }

  noticed(folder: string, name: string): void {
    this.tracker.noteChange(folder, name);
  }

  /** Returns whether it looked. */
  async scanIfDue(): Promise<boolean> {
    const scan = { at: this.context.clock(), roots: this.tracker.allRoots().join() };
    if (scan.roots === this.lastScan.roots && Math.abs(scan.at - this.lastScan.at) < RESCAN_EVERY) return false;
    this.lastScan = scan;
    await this.tracker.scan(() => this.isScanning && this.context.changed());
    this.isScanning = false;
    return true;
  }
}
