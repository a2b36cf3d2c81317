import type { Lapse } from '../../../core/rules/failures/sessions';
import type { Message } from '../../../core/rules/messages/message';
import { lapsesIn, messageOn, narrowed, type Scene, type Subject } from '../../../core/rules/messages/subject';
import type { Channels } from '../channels/channels';

/** Sends messages, and keeps those that may still be on screen true. */
export class Outbox {
  private readonly reviews = new Map<AbortController, () => void>();

  constructor(
    private readonly channels: Channels,
    private readonly scene: () => Scene,
  ) {}

  /** Resolves to whether any channel took it. */
  async send(subject: Subject): Promise<boolean> {
    const withdrawal = new AbortController();
    const listeners: ((message: Message) => void)[] = [];
    let standing = subject;
    this.reviews.set(withdrawal, () => {
      const scene = this.scene();
      const lapses = lapsesIn(standing, scene);
      if (lapses.size === 0) return;
      standing = narrowed(standing, (id) => !lapses.has(id));
      if (standing.parts.length === 0) this.withdraw(withdrawal, [...lapses.values()][0]);
      else for (const listener of listeners) listener(messageOn(standing, scene.now));
    });
    const isDelivered = await this.channels.deliver(subject, {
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
