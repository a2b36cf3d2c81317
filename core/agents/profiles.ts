// The agents' profiles alone, which a hook can import without their installers.
import { type AgentProfile, tightestCap } from '../rules/agents/profile';
import { CLAUDE_CODE } from './claude-code/profile';
import { CODEX } from './codex/profile';
import { GEMINI } from './gemini/profile';
import { OMP } from './omp/profile';
import { OPENCODE } from './opencode/profile';

export const PROFILES: readonly AgentProfile[] = [CLAUDE_CODE, OMP, CODEX, OPENCODE, GEMINI];

export const INJECTION_CAP = tightestCap(PROFILES);
