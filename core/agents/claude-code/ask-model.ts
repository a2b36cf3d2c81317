import { asAmount, asCount, asObject, parseObject } from '../../rules/values';
import type { ModelAnswer, ModelRequest } from '../common/agent';
import { runModel } from '../common/run-model';
import { contextTokens } from './format';
import { CLAUDE_CODE } from './profile';
import { findProgram } from './program';

// No hooks, tools, servers, project files or saved session. Not --bare, which would break signing in with an account.
const ISOLATED = [
  '--safe-mode',
  '--tools',
  '',
  '--strict-mcp-config',
  '--disable-slash-commands',
  '--no-session-persistence',
];

function readResult(stdout: string): ModelAnswer | undefined {
  const result = parseObject(stdout);
  if (result?.type !== 'result') return undefined;
  const { iterations, ...usage } = asObject(result.usage);
  const tokens = (contextTokens(usage) ?? 0) + (asCount(usage.output_tokens) ?? 0);
  const costUsd = asAmount(result.total_cost_usd);
  // `subtype` says "success" even when logged out.
  if (result.is_error)
    return {
      tokens,
      costUsd,
      failure: {
        code: 'model-error',
        agent: CLAUDE_CODE.label,
        detail: String(result.result ?? result.subtype),
      },
    };
  return { tokens, costUsd, output: result.structured_output };
}

export function askModel(request: ModelRequest): ModelAnswer {
  const { instructionsPath, schema, settings } = request;
  const task = ['--model', settings['notes.model'] || 'haiku', '--system-prompt-file', instructionsPath];
  const output = ['--output-format', 'json', '--json-schema', JSON.stringify(schema)];
  // Without the first variable, "@path" in a transcript would attach that file.
  const env = { ...request.env, CLAUDE_CODE_DISABLE_ATTACHMENTS: '1', CLAUDE_CODE_MAX_RETRIES: '1' };
  return runModel([findProgram(env), '-p', ...ISOLATED, ...task, ...output], { ...request, env }, readResult);
}
