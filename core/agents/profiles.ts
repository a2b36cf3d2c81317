// The agents' profiles alone, which a hook can import without their installers.
import type { AgentProfile } from '../rules/agents/profile';
import { tightestCap } from '../rules/agents/profile';
import { CLAUDE_CODE } from './claude-code/profile';
import { OMP } from './omp/profile';

export const PROFILES: readonly AgentProfile[] = [CLAUDE_CODE, OMP];

export const INJECTION_CAP = tightestCap(PROFILES);
