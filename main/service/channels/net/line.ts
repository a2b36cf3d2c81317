import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { failureOf } from '../../../../core/rules/failures/failed';
import type { Failure } from '../../../../core/rules/failures/failure';
import { MINUTE, SECOND } from '../../../../core/rules/time';
import { isPassing, waitAfter } from './retry';

const PATIENCE = 5 * SECOND;
const AFTER_REFUSAL = 5 * MINUTE;
/** One that drops sooner counts as one more failure in a row. */
const STEADY = MINUTE;

/** Keeps a connection up until it is closed. */
export class Line {
  isOpen = false;
  failure?: Failure;
  private readonly closing = new AbortController();
  private pause = new AbortController();
  private readonly events = new EventEmitter();

  constructor(
    private readonly connect: (signal: AbortSignal, onOpen: () => void) => Promise<void>,
    private readonly onChange: () => void,
  ) {
    void this.keepUp();
  }

  /** If it is down, as after sleep, it is tried at once. */
  async isReady(): Promise<boolean> {
    if (this.isOpen) return true;
    this.pause.abort();
    await once(this.events, 'change', { signal: AbortSignal.timeout(PATIENCE) }).catch(() => {});
    return this.isOpen;
  }

  close(): void {
    this.closing.abort();
    this.pause.abort();
  }

  private change(failure: Failure | undefined): void {
    Object.assign(this, { isOpen: !failure, failure });
    this.events.emit('change');
    this.onChange();
  }

  private async keepUp(): Promise<void> {
    const { signal } = this.closing;
    for (let failures = 1; !signal.aborted; failures++) {
      const began = Date.now();
      const failure = await this.connect(signal, () => this.change(undefined)).then(
        (): Failure => ({ code: 'unreachable', errno: 'ECONNRESET' }),
        failureOf,
      );
      if (signal.aborted) return;
      if (this.isOpen && Date.now() - began > STEADY) failures = 1;
      this.pause = new AbortController();
      this.change(failure);
      const wait = isPassing(failure) ? waitAfter(failures, failure) : AFTER_REFUSAL;
      await sleep(wait, undefined, { signal: this.pause.signal, ref: false }).catch(() => {});
    }
  }
}
