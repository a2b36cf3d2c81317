import { failingFolder } from '../../../core/store/files/log';
import type { Agents } from '../agents';
import type { Context, Feature, Round } from '../runtime/context';
import { CHECKS } from './checks';

/** Raises the problems that no other work would meet, and takes down those whose cause has gone. */
export class Health implements Feature {
  private roots: string[] = [];

  constructor(
    private readonly context: Context,
    private readonly agents: Agents,
    private readonly reminders: { isStuck: boolean },
    private readonly channels: { isAnySetUp: boolean },
  ) {}

  read({ isPeriodic }: Round): void {
    const { home, clock, problems } = this.context;
    if (isPeriodic) problems.set('home', CHECKS.home(home, clock()));
    problems.set('hooks', CHECKS.hooks(home, clock()));
    this.checkChannels();
    // A folder that is no longer read would never be tried again.
    const roots = this.context.agents.flatMap(({ storage }) => storage.roots(this.context));
    for (const root of this.roots) if (!roots.includes(root)) problems.set(root, undefined);
    this.roots = roots;
  }

  watched(): string[] {
    return [failingFolder(this.context.home)];
  }

  checkChannels(): void {
    const { settings, problems } = this.context;
    const isUnreachable = settings['nudge.enabled'] && !this.channels.isAnySetUp;
    // Until an agent is connected, that is the one thing to ask for.
    const matters = this.agents.statuses.some(({ isConnected }) => isConnected) || this.reminders.isStuck;
    problems.set('no-channel', isUnreachable && matters ? { code: 'no-channel' } : undefined);
  }
}
