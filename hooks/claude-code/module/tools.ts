// Recall and search as the model's tools, and a guard against its writing a stub in place of what that stands for.
import { CLAUDE_CODE } from '../../../core/agents/claude-code/profile';
import { stubsHeldIn } from '../../../core/agents/claude-code/trim';
import { stubRefusal, stubsIn } from '../../../core/rules/for-model/stubs';
import type { Image } from '../../../core/rules/sessions/entry';
import { asList, asText, type Json } from '../../../core/rules/values';
import type { Engine, ToolAnswer, ToolUse } from './api';
import { runScript, whereabouts } from './outside';
import { ignore, type State } from './state';

export async function answerTool($: Engine, state: State, { tool, ref, page, query }: ToolUse): Promise<ToolAnswer> {
  const call = { tool: tool.split('__').at(-1), input: { ref, page, query }, agent: CLAUDE_CODE.id };
  const answer = await runScript($, state, 'tools', 'tool', { ...call, ...(await whereabouts($)) }).catch(ignore);
  if (!answer) return { deny: 'Tidemark did not answer. The user can run "tidemark doctor" to see why.' };
  const text = asText(answer.text) ?? '';
  if (answer.isError) return { deny: text };
  const images = (asList(answer.images) as Image[]).map(({ mediaType, data }) => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data },
  }));
  return { result: [...(text ? [{ type: 'text', text }] : []), ...images] };
}

function stubsWritten(input: Json): string[] {
  const edits = asList(input.edits) as Json[];
  const fields = (...names: string[]): string[] =>
    [input, ...edits].flatMap((part) => names.flatMap((name) => stubsIn(asText(part[name]) ?? '')));
  // One that is in the file already may be moved, or stand beside an edit.
  const replaced = fields('old_string');
  return fields('content', 'new_string', 'new_source', 'command').filter((stub) => !replaced.includes(stub));
}

/** A text that only looks like a stub may be written, as in a test of Tidemark's own. */
export async function refuseStubs($: Engine, use: ToolUse): Promise<ToolAnswer | undefined> {
  const written = stubsWritten(use);
  if (written.length === 0) return undefined;
  const held = stubsHeldIn(await $.session.messages(), use.tool_use_id);
  const stub = written.find((text) => held.has(text));
  return stub ? { deny: stubRefusal(stub) } : undefined;
}
