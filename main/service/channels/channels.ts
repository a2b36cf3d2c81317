import { Failed, failureOf, stackOf } from '../../../core/rules/failures/failed';
import type { Facts } from '../../../core/rules/failures/failure';
import type { Message } from '../../../core/rules/wording/reminders';
import { TEST_MESSAGE } from '../../../core/rules/wording/reminders';
import type { Problems } from '../runtime/problems';

export interface Channel {
  id: Facts['not-sent']['channel'];
  isOn(): boolean;
  /** A channel that can takes the message back once `withdrawal` is aborted, whose reason is a `Lapse`. */
  send(message: Message, withdrawal?: AbortSignal): Promise<void>;
}

const send = (channel: Channel, message: Message, withdrawal?: AbortSignal): Promise<void> =>
  channel.send(message, withdrawal).catch((error) => {
    throw new Failed({ code: 'not-sent', channel: channel.id, cause: failureOf(error) }, stackOf(error));
  });

/** Sends through every channel at once. One's failure is shown, and does not stop the others. */
export class Channels {
  constructor(
    private readonly channels: readonly Channel[],
    private readonly problems: Problems,
  ) {}

  readonly deliver = async (message: Message, withdrawal: AbortSignal): Promise<boolean> => {
    const active = this.channels.filter((channel) => channel.isOn());
    const sent = active.map((channel) =>
      this.problems.follow(`channel ${channel.id}`, () => send(channel, message, withdrawal).then(() => true)),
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
