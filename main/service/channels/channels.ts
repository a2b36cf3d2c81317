import { causeOf } from '../../../core/rules/values';
import type { Message } from '../../../core/rules/wording/reminders';
import type { Problems } from '../runtime/problems';

export interface Channel {
  id: string;
  label: string;
  isOn(): boolean;
  send(message: Message): Promise<void>;
}

const TEST_MESSAGE: Message = { title: 'Tidemark can reach you', body: 'Reminders to compact will arrive like this.' };

/** Sends through every channel at once. One's failure is shown, and does not stop the others. */
export class Channels {
  constructor(
    private readonly channels: readonly Channel[],
    private readonly problems: Problems,
  ) {}

  readonly deliver = async (message: Message): Promise<boolean> => {
    const active = this.channels.filter((channel) => channel.isOn());
    const nowhere = 'A reminder is due, but this machine has no notifications. Set up Lark in Settings.';
    this.problems.set('no-channel', active.length === 0 ? nowhere : undefined);
    const failures = await Promise.all(active.map((channel) => this.failureOf(channel, message)));
    for (const [index, { id }] of active.entries()) this.problems.set(`channel ${id}`, failures[index]);
    return failures.includes(undefined);
  };

  async test(id: string): Promise<void> {
    const channel = this.channels.find((candidate) => candidate.id === id);
    const failure = channel ? await this.failureOf(channel, TEST_MESSAGE) : `There is no channel "${id}".`;
    if (failure) throw new Error(failure);
    this.problems.set(`channel ${id}`, undefined);
  }

  private failureOf(channel: Channel, message: Message): Promise<string | undefined> {
    return channel.send(message).then(
      () => undefined,
      (error) => `${channel.label} could not be sent: ${causeOf(error)}`,
    );
  }
}
