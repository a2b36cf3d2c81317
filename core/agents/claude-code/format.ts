import type { Entry, InputSource } from '../../rules/sessions/entry';
import { parseTime } from '../../rules/time';
import { asCount, asList, asObject, asText, type Json } from '../../rules/values';
import { blocksOf, imageLength, textOf, textsOf, toolCall } from '../common/content';
import type { TranscriptFormat } from '../jsonl/format';

const EDITING_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];
const ATTACHED = ['file', 'directory', 'edited_text_file', 'nested_memory', 'hook_additional_context'];
const MACHINE_TEXT =
  /^\s*(<(command-|local-command-|task-notification|system-reminder|bash-|ide_)|\[Request interrupted by user)/;

// The client reports a refusal's feedback and a question's answers as the tool's result.
const TYPED_IN_A_DIALOG =
  /^(?:The user doesn't want to proceed.{0,400}?the user said:|(?:User has answered your questions|Your questions have been answered):)(.+?)(?:\n\nNote: The user's|\. You can now continue|$)/s;

export function contextTokens(usage: Json): number | undefined {
  // With iterations, the top level is their sum.
  const last = blocksOf(usage.iterations, 'message').at(-1) ?? usage;
  const parts = [last.input_tokens, last.cache_read_input_tokens, last.cache_creation_input_tokens];
  return asCount(parts.reduce<number>((sum, part) => sum + (asCount(part) ?? 0), 0));
}

/** What the user typed, without the text that the client sends in their name. */
function promptEntries(content: unknown): Entry[] {
  const typed = textsOf(content).flatMap((text) => {
    if (!MACHINE_TEXT.test(text)) return /^\/compact\b/.test(text) ? [] : text;
    const command = /<command-name>(.*?)<\/command-name>.*?<command-args>(.+)<\/command-args>/s.exec(text);
    return command && command[1] !== '/compact' ? `${command[1]} ${command[2]}` : [];
  });
  const text = typed.join('\n').trim();
  return text ? [{ kind: 'prompt', text }] : [];
}

function sourceOf(text: string): InputSource {
  if (/^\s*<(bash-|local-command-std)/.test(text)) return 'shell-output';
  if (/^\s*<task-notification/.test(text)) return 'notification';
  return text.startsWith('Base directory for this skill') ? 'skill' : 'attachment';
}

/** What the client sends in the user's name, and their images. */
function inputEntries(content: unknown, isMeta: boolean): Entry[] {
  const texts = textsOf(content).filter((text) => isMeta || MACHINE_TEXT.test(text));
  const inputs = texts.map((text): Entry => ({ kind: 'input', source: sourceOf(text), length: text.length }));
  const length = imageLength(content);
  return length > 0 ? [...inputs, { kind: 'input', source: 'image', length }] : inputs;
}

/** The summariser's own words, without its scratch work or what the client puts around them for the model. */
export const unwrapSummary = (text: string): string =>
  text
    .replace(/^This session is being continued from a previous conversation.*\n/, '')
    .replace(/^\s*<analysis>.*?<\/analysis>/s, '')
    .replace(/^<\/?summary>|<\/summary>$/gm, '')
    .replace(
      /\n+(If you need specific details from before compaction|Please continue the conversation from where we left).*$/s,
      '',
    )
    .trim();

function userEntries(row: Json): Entry[] {
  const { content } = asObject(row.message);
  if (row.isCompactSummary) return [{ kind: 'summary', text: unwrapSummary(textOf(content)) }];
  if (row.isMeta) return inputEntries(content, true);
  const results = blocksOf(content, 'tool_result').map(
    (block): Entry => ({
      kind: 'tool-result',
      callId: String(block.tool_use_id),
      length: textOf(block.content).length + imageLength(block.content),
    }),
  );
  const answers = blocksOf(content, 'tool_result').flatMap(
    (block) => TYPED_IN_A_DIALOG.exec(textOf(block.content))?.[1] ?? [],
  );
  return [...results, ...promptEntries(content), ...answers.flatMap(promptEntries), ...inputEntries(content, false)];
}

function bareEntries(row: Json): Entry[] {
  switch (row.type) {
    case 'user':
      return userEntries(row);
    case 'assistant': {
      const { id, usage, content, model } = asObject(row.message);
      if (model === '<synthetic>') return [];
      const calls = blocksOf(content, 'tool_use').map((block) => toolCall(block, block.input, EDITING_TOOLS));
      return [
        { kind: 'reply', replyId: asText(id), tokens: contextTokens(asObject(usage)), text: textOf(content), calls },
      ];
    }
    case 'attachment': {
      const { type, prompt, content, snippet } = asObject(row.attachment);
      // A prompt typed, or a notification that came, while a turn was running.
      if (type === 'queued_command') return [...promptEntries(prompt), ...inputEntries(prompt, false)];
      if (!ATTACHED.includes(String(type))) return [];
      return [{ kind: 'input', source: 'attachment', length: JSON.stringify(content ?? snippet ?? '').length }];
    }
    case 'system': {
      if (row.subtype !== 'compact_boundary') return [];
      const { trigger, preservedMessages } = asObject(row.compactMetadata);
      const keptRowIds = asList(asObject(preservedMessages).uuids).map(String);
      return [{ kind: 'boundary', trigger: asText(trigger), keptRowIds }];
    }
    case 'ai-title':
    case 'custom-title': {
      const text = asText(row.customTitle ?? row.aiTitle);
      return text ? [{ kind: 'title', text, isCustom: row.type === 'custom-title' }] : [];
    }
    default:
      return [];
  }
}

export const claudeCodeFormat: TranscriptFormat = {
  sizeMarks: ['"usage"', '"compact_boundary"'],
  entries: (row) =>
    (row.isSidechain ? [] : bareEntries(row)).map((entry) => ({
      ...entry,
      rowId: asText(row.uuid),
      at: parseTime(row.timestamp),
      cwd: asText(row.cwd),
      // It says HEAD outside a repository, and on no branch.
      branch: row.gitBranch === 'HEAD' ? undefined : asText(row.gitBranch),
    })),
};
