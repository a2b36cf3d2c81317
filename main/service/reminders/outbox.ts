import type { Lapse } from '../../../core/rules/failures/sessions';
import type { Message } from '../../../core/rules/messages/message';
import type { Channels } from '../channels/channels';

/** A message with a part for each session, which can stop being true on its own. */
export interface Draft<Part> {
  parts: readonly Part[];
  compose(parts: readonly Part[]): Message;
  whyLapsed(part: Part): Lapse | undefined;
}

/** Sends messages, and keeps those that may still be on screen true. */
export class Outbox {
  private readonly reviews = new Map<AbortController, () => void>();

  constructor(private readonly channels: Channels) {}

  /** Resolves to whether any channel took it. */
  async send<Part>({ parts, compose, whyLapsed }: Draft<Part>): Promise<boolean> {
    const withdrawal = new AbortController();
    const listeners: ((message: Message) => void)[] = [];
    let standing = parts;
    this.reviews.set(withdrawal, () => {
      const lapses = standing.map((part) => whyLapsed(part));
      if (!lapses.some(Boolean)) return;
      standing = standing.filter((_, index) => !lapses[index]);
      if (standing.length === 0) this.withdraw(withdrawal, lapses[0]);
      else for (const listener of listeners) listener(compose(standing));
    });
    const isDelivered = await this.channels.deliver(compose(parts), {
      withdrawal: withdrawal.signal,
      onCorrection: (listener) => listeners.push(listener),
    });
    if (!isDelivered) this.reviews.delete(withdrawal);
    return isDelivered;
  }

  /** Corrects or takes back what has stopped being true. */
  review(): void {
    for (const review of this.reviews.values()) review();
  }

  withdrawAll(lapse: Lapse): void {
    for (const withdrawal of this.reviews.keys()) this.withdraw(withdrawal, lapse);
  }

  private withdraw(withdrawal: AbortController, lapse: Lapse | undefined): void {
    this.reviews.delete(withdrawal);
    withdrawal.abort(lapse);
  }
}
