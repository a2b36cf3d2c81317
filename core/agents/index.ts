import { claudeCode } from './claude-code';
import type { Agent } from './common/agent';
import { omp } from './omp';

export const DEFAULT_AGENT = claudeCode;
export const AGENTS: readonly Agent[] = [claudeCode, omp];

export function agentById(id: string | undefined): Agent {
  const agent = id === undefined ? DEFAULT_AGENT : AGENTS.find((candidate) => candidate.id === id);
  if (!agent) throw new Error(`This version of Tidemark does not know the agent "${id}"`);
  return agent;
}
