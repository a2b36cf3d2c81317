// Whose words a `user` row holds. The client, hooks, other agents and wrapper apps all write in the user's name.
import { asObject, asText, type Json } from '../../rules/values';

/** Each stands before what was typed, or alone. */
const WRAPPER = /^\s*<(system[-_](?:reminder|instructions?)|ide_\w+|local-command-caveat)>.*?(?:<\/\1>|$)/s;
const MACHINE_TEXT =
  /^\s*(<(command-|local-command-|task-notification|bash-|teammate-message|cross-session-message|[\w-]+-hook>)|\[Request interrupted by user|Another Claude session sent a message:|\w+ hook feedback:|\/compact\b)/;
const COMMAND = /<command-name>(.*?)<\/command-name>.*?<command-args>(.+)<\/command-args>/s;
/** Their arguments are for the client, and not for the model. */
const CLIENT_COMMAND =
  /^\/(add-dir|advisor|autocompact|branch|cd|clear|color|compact|config|context|copy|effort|export|fast|mcp|model|permissions|plugin|rename|resume|theme|trim|(tidemark:)?pin)$/;
const IN_A_DIALOG =
  /^(?:The user doesn't want to proceed.{0,400}?the user said:|(?:User has answered your questions|Your questions have been answered):)(.+?)(?:\n\nNote: The user's|\. You can now continue|$)/s;
const PLAN_FEEDBACK = /\n\nUser feedback on this plan: (.+)$/s;

/** What the user typed of one block of text. */
export function typedIn(block: string): string {
  let text = block;
  for (let wrapper = WRAPPER.exec(text); wrapper; wrapper = WRAPPER.exec(text)) text = text.slice(wrapper[0].length);
  if (!MACHINE_TEXT.test(text)) return text;
  const [, name = '', args = ''] = (/^\s*<command-/.test(text) && COMMAND.exec(text)) || [];
  return args.trim() && !CLIENT_COMMAND.test(name) ? `${name} ${args}` : '';
}

/** The client reports a refusal's feedback and a question's answers as the tool's result. */
export const typedInDialog = (result: string): string => IN_A_DIALOG.exec(result)?.[1] ?? '';

/** How to find the user's words in a row's text. Newer clients say where a row came from. */
export function wordsFinder(row: Json): (text: string) => string {
  const origin = asText(asObject(row.origin).kind) ?? 'human';
  if (row.isMeta || !['human', 'composer', 'bridge', 'sdk'].includes(origin)) return () => '';
  // The agent wrote the plan that a new session is started with.
  return row.planContent ? (text) => PLAN_FEEDBACK.exec(text)?.[1] ?? '' : typedIn;
}

export const planTitle = ({ planContent }: Json): string | undefined =>
  /^#+ +(?:Plan: *)?(.+)$/m.exec(asText(planContent) ?? '')?.[1]?.trim();
