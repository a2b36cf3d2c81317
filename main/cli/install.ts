import { AGENTS, DEFAULT_AGENT } from '../../core/agents';
import { connect, disconnect } from '../service/agents/connections';
import type { Command } from './command';

export const install: Command = {
  summary: 'Connect Claude Code',
  run(invocation) {
    const agent = DEFAULT_AGENT;
    connect(agent, invocation);
    const changes = agent.installer.changes(invocation).map((change) => `  - ${change}`);
    return {
      text: [`${agent.label} is connected. This command:`, ...changes, '"tidemark uninstall" undoes it.'].join('\n'),
    };
  },
};

export const uninstall: Command = {
  summary: 'Disconnect every agent, and keep your data',
  run(invocation) {
    const lines = AGENTS.filter((agent) => disconnect(agent, invocation)).map(
      ({ label }) => `${label} is disconnected.`,
    );
    return {
      text:
        lines.length > 0 ? `${lines.join('\n')}\nYour data is still in ${invocation.home}.` : 'Nothing was connected.',
    };
  },
};
