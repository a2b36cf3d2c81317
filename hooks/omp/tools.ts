// Recall and search as the model's tools, and a guard against its writing a stub in place of what that stands for.
import { carriedIn, EDITING_TOOLS } from '../../core/agents/omp/format';
import { OMP } from '../../core/agents/omp/profile';
import { stubRefusal, stubsIn, stubsWritten } from '../../core/rules/for-model/stubs';
import { TOOLS, type ToolAnswer } from '../../core/rules/for-model/tools';
import type { Json } from '../../core/rules/values';
import { askTool, type ToolHost } from '../ask-tool';
import type { OmpApi, OmpContext } from './api';

const resultOf = ({ text, images = [], isError }: ToolAnswer): Json => ({
  content: [
    ...(text ? [{ type: 'text', text }] : []),
    ...images.map(({ mediaType, data }) => ({ type: 'image', mimeType: mediaType, data })),
  ],
  isError,
});

export function registerTools(api: OmpApi, host: ToolHost): void {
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
        return resultOf(await askTool(host, { tool: name, input, agent: OMP.id, cwd, ...session }, signal));
      },
    });
  }
}

/** A text that only looks like a stub may be written. */
export function refuseStubs({ toolName, input }: Json, { sessionManager }: OmpContext): Json | undefined {
  const written = [...EDITING_TOOLS, 'bash'].includes(String(toolName)) ? stubsWritten(input) : [];
  if (written.length === 0) return undefined;
  const own = sessionManager.getBranch().flatMap((row) => stubsIn(carriedIn(row) ?? ''));
  const stub = written.find((text) => own.includes(text));
  return stub ? { block: true, reason: stubRefusal(stub) } : undefined;
}
