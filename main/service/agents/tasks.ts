import { agentById } from '../../../core/agents';
import type { Tasks } from '../runtime/tasks';
import { connect, disconnect, refreshFiles } from './connections';

export const agentTasks = {
  connect: (given, id: string, addsStatusLine?: boolean) => connect(agentById(id), given, { addsStatusLine }),
  disconnect: (given, id: string) => void disconnect(agentById(id), given),
  refreshFiles: (given, id: string) => refreshFiles(agentById(id), given),
} satisfies Tasks;

export type AgentTasks = typeof agentTasks;
