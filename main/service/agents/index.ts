import type { Handlers } from '../../../core/rules/api/contract';
import type { AgentStatus } from '../../../core/rules/api/snapshot';
import { hasConnectionFile } from '../../../core/store/connections/connection';
import type { Context, Feature } from '../runtime/context';
import type { Sessions } from '../sessions';
import { agentStatus } from './status';
import type { AgentTasks } from './tasks';

/** Connecting agents, and whether each still reports. */
export class Agents implements Feature {
  statuses: AgentStatus[] = [];
  private files: 'old' | 'updating' | 'current' = 'old';

  constructor(
    private readonly context: Context,
    private readonly sessions: Sessions,
  ) {}

  readonly handlers: Handlers<'agents.'> = {
    'agents.connect': ({ agent, addsStatusLine }) =>
      this.context.writer.runner<AgentTasks>()('connect', agent, addsStatusLine),
    'agents.disconnect': ({ agent }) => this.context.writer.runner<AgentTasks>()('disconnect', agent),
  };

  read(): void {
    const { context } = this;
    this.statuses = context.agents
      .map((agent) => agentStatus(agent, context, this.sessions.list, context.clock()))
      // Updating the files may be about to mend it.
      .map((status) => (this.files === 'current' ? status : { ...status, failure: undefined }));
  }

  /** Brings the files of connected agents up to this version. Returns whether this call was the one that did. */
  async updateFilesOnce(): Promise<boolean> {
    if (this.files !== 'old') return false;
    this.files = 'updating';
    const { home, agents, caretaker, problems } = this.context;
    for (const { id } of agents.map(({ profile }) => profile)) {
      await problems.follow(`files ${id}`, async () => {
        if (hasConnectionFile(home, id)) await caretaker.runner<AgentTasks>()('refreshFiles', id);
      });
    }
    this.files = 'current';
    return true;
  }
}
