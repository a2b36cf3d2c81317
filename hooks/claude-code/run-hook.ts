import { asText } from '../../core/rules/values';
import { runSteps, type Step } from '../run-hook';

export type { HookCall, Step } from '../run-hook';

/** It stays the same through a /clear. The client runs its hooks without a shell. */
export const clientPid = (): number => Number(process.env.CLAUDE_PID) || process.ppid;

export function runHook(...steps: Step[]): void {
  const { CLAUDE_PROJECT_DIR: projectFolder, CLAUDE_CODE_ENTRYPOINT: entrypoint = '' } = process.env;
  runSteps(({ cwd }) => ({ cwd: projectFolder || asText(cwd), isHeadless: entrypoint.startsWith('sdk') }), steps);
}
