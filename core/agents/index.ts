import { Failed } from '../rules/failures/failed';
import { claudeCode } from './claude-code';
// The list of agents. profiles.ts is its light half, for hooks.
import type { Agent } from './common/agent';
import { omp } from './omp';

export const DEFAULT_AGENT = claudeCode;
export const AGENTS: readonly Agent[] = [claudeCode, omp];

export function agentById(id: string, agents = AGENTS): Agent {
  const agent = agents.find(({ profile }) => profile.id === id);
  if (!agent) throw new Failed({ code: 'unknown-agent', id });
  return agent;
}
