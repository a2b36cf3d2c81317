// Recall and search as the model's tools, and a guard against its writing a stub in place of what that stands for.
import { carriedIn, EDITING_TOOLS } from '../../core/agents/omp/format';
import type { OmpInstall } from '../../core/agents/omp/install';
import { OMP } from '../../core/agents/omp/profile';
import { stubRefusal, stubsIn } from '../../core/rules/for-model/stubs';
import { TOOLS, type ToolAnswer, type ToolRequest } from '../../core/rules/for-model/tools';
import { MINUTE } from '../../core/rules/time';
import { type Json, parseObject } from '../../core/rules/values';
import type { Log } from '../../core/store/files/log';
import type { OmpApi, OmpContext } from './api';

type Host = OmpInstall & { log: Log };

const NO_ANSWER: ToolAnswer = {
  text: 'Tidemark did not answer. The user can run "tidemark doctor" to see why.',
  isError: true,
};
const MOST_ANSWER_BYTES = 64 * 1024 * 1024;

function ask({ tools: [command = '', ...args], home }: Host, request: ToolRequest, signal?: AbortSignal) {
  const { execFile } = process.getBuiltinModule('node:child_process');
  const options = { signal, timeout: MINUTE, maxBuffer: MOST_ANSWER_BYTES, windowsHide: true };
  return new Promise<ToolAnswer>((resolve, reject) => {
    const child = execFile(command, [...args, 'tool', home], options, (error, output) => {
      const answer = parseObject(output ?? '');
      if (typeof answer?.text === 'string') resolve(answer as unknown as ToolAnswer);
      else reject(error ?? new Error('The tools script printed no answer.'));
    });
    // A child that has died is reported above.
    child.stdin?.on('error', () => {}).end(JSON.stringify(request));
  });
}

const resultOf = ({ text, images = [], isError }: ToolAnswer): Json => ({
  content: [
    ...(text ? [{ type: 'text', text }] : []),
    ...images.map(({ mediaType, data }) => ({ type: 'image', mimeType: mediaType, data })),
  ],
  isError,
});

export function registerTools(api: OmpApi, host: Host): void {
  for (const { name, description, inputSchema } of TOOLS) {
    api.registerTool({
      // OMP has a recall of its own, and takes search to mean grep.
      name: `tidemark_${name}`,
      label: `Tidemark ${name}`,
      description,
      parameters: inputSchema,
      loadMode: 'essential',
      approval: 'read',
      async execute(_id, input, signal, _onUpdate, { cwd, sessionManager }) {
        const session = { session_id: sessionManager.getSessionId(), transcript_path: sessionManager.getSessionFile() };
        try {
          return resultOf(await ask(host, { tool: name, input, agent: OMP.id, cwd, ...session }, signal));
        } catch (error) {
          if (!signal?.aborted) host.log.caught(error);
          return resultOf(NO_ANSWER);
        }
      },
    });
  }
}

/** Without what an edit takes out: its old text, or a patch's removed and unchanged lines. */
function stubsWritten(value: unknown, field = ''): string[] {
  if (typeof value === 'object' && value !== null) {
    const replaced = stubsIn(String((value as Json).old_string));
    return Object.entries(value)
      .flatMap(([name, inner]) => stubsWritten(inner, name))
      .filter((stub) => !replaced.includes(stub));
  }
  if (typeof value !== 'string') return [];
  return stubsIn(field === 'diff' || field === 'input' ? value.replace(/^[- ].*/gm, '') : value);
}

/** A text that only looks like a stub may be written. */
export function refuseStubs({ toolName, input }: Json, { sessionManager }: OmpContext): Json | undefined {
  const written = [...EDITING_TOOLS, 'bash'].includes(String(toolName)) ? stubsWritten(input) : [];
  if (written.length === 0) return undefined;
  const own = sessionManager.getBranch().flatMap((row) => stubsIn(carriedIn(row) ?? ''));
  const stub = written.find((text) => own.includes(text));
  return stub ? { block: true, reason: stubRefusal(stub) } : undefined;
}
