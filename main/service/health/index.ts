import type { SecretPlace } from '../../../core/rules/api/snapshot';
import { failingFolder } from '../../../core/store/files/log';
import type { Agents } from '../agents';
import type { Context, Feature, Round } from '../runtime/context';
import { CHECKS } from './checks';

/** Raises the problems that no other work would meet, and takes down those whose cause has gone. */
export class Health implements Feature {
  private premises = new Map<string, string>();

  constructor(
    private readonly context: Context,
    private readonly agents: Agents,
    private readonly reminders: { isStuck: boolean },
    private readonly larkSecret: { place: SecretPlace; saves: number },
  ) {}

  read({ isPeriodic }: Round): void {
    const { home, clock, problems } = this.context;
    if (isPeriodic) problems.set('home', CHECKS.home(home, clock()));
    problems.set('hooks', CHECKS.hooks(home, clock()));
    this.checkChannels();
    const premises = this.currentPremises();
    for (const [id, premise] of this.premises) if (premises.get(id) !== premise) problems.set(id, undefined);
    this.premises = premises;
  }

  watched(): string[] {
    return [failingFolder(this.context.home)];
  }

  checkChannels(): void {
    const { host, settings, problems } = this.context;
    const hasLark =
      settings['lark.enabled'] && settings['lark.app_id'] && settings['lark.owner'] && this.larkSecret.place !== 'none';
    const isUnreachable = settings['nudge.enabled'] && host.notifiers.length === 0 && !hasLark;
    // Until an agent is connected, that is the one thing to ask for.
    const matters = this.agents.statuses.some(({ isConnected }) => isConnected) || this.reminders.isStuck;
    problems.set('no-channel', isUnreachable && matters ? { code: 'no-channel' } : undefined);
  }

  /** Problems of work that may never be tried again, each with the settings that it was tried under. */
  private currentPremises(): Map<string, string> {
    const { settings, agents } = this.context;
    const lark = Object.entries(settings).filter(([key]) => key.startsWith('lark.'));
    const roots = agents.flatMap(({ storage }) => storage.roots(this.context));
    return new Map([
      ['channel lark', JSON.stringify([lark, this.larkSecret.place, this.larkSecret.saves])],
      ...roots.map((root) => [root, root] as const),
    ]);
  }
}
