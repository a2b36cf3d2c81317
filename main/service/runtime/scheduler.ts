import { MINUTE } from '../../../core/rules/time';

const SETTLE_MS = 25;
const TICK_MS = MINUTE;

/** When the service works: shortly after a change, at a known deadline, and once a minute regardless. */
export class Scheduler {
  private soon?: NodeJS.Timeout;
  private deadline?: NodeJS.Timeout;
  private interval?: NodeJS.Timeout;

  constructor(private readonly work: (isPeriodic: boolean) => void) {}

  start(): void {
    this.interval = setInterval(() => this.work(true), TICK_MS).unref();
  }

  /** A burst of changes makes one run. */
  request(): void {
    if (!this.interval) return;
    this.soon ??= setTimeout(() => {
      this.soon = undefined;
      this.work(false);
    }, SETTLE_MS).unref();
  }

  wakeIn(ms: number): void {
    clearTimeout(this.deadline);
    if (ms < TICK_MS) this.deadline = setTimeout(() => this.request(), ms).unref();
  }

  stop(): void {
    for (const timer of [this.soon, this.deadline, this.interval]) clearTimeout(timer);
    this.interval = undefined;
  }
}
