import { Failed, failureOf, stackOf } from '../../../core/rules/failures/failed';
import type { Facts } from '../../../core/rules/failures/failure';
import { type Message, TEST_MESSAGE } from '../../../core/rules/messages/message';
import type { Problems } from '../runtime/problems';

/** What becomes of a message after it is sent. A channel that cannot take one back ignores this. */
export interface Standing {
  /** Aborted, with a `Lapse`, once none of it is true. */
  withdrawal: AbortSignal;
  /** Hears what is left of it, each time that it stops being true of some of its sessions. */
  onCorrection(listener: (message: Message) => void): void;
}

export interface Channel {
  id: Facts['not-sent']['channel'];
  isOn(): boolean;
  send(message: Message, standing?: Standing): Promise<void>;
}

const send = (channel: Channel, message: Message, standing?: Standing): Promise<void> =>
  channel.send(message, standing).catch((error) => {
    throw new Failed({ code: 'not-sent', channel: channel.id, cause: failureOf(error) }, stackOf(error));
  });

/** Sends through every channel at once. One's failure is shown, and does not stop the others. */
export class Channels {
  constructor(
    private readonly channels: readonly Channel[],
    private readonly problems: Problems,
  ) {}

  readonly deliver = async (message: Message, standing: Standing): Promise<boolean> => {
    const active = this.channels.filter((channel) => channel.isOn());
    const sent = active.map((channel) =>
      this.problems.follow(`channel ${channel.id}`, () => send(channel, message, standing).then(() => true)),
    );
    return (await Promise.all(sent)).includes(true);
  };

  get isAnyOn(): boolean {
    return this.channels.some((channel) => channel.isOn());
  }

  async test(id: string): Promise<void> {
    const channel = this.channels.find((candidate) => candidate.id === id);
    if (!channel) throw new Failed({ code: 'channel-unknown', id });
    await send(channel, TEST_MESSAGE);
    this.problems.set(`channel ${id}`, undefined);
  }
}
