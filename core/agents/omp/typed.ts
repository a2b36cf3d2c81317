// Whose words a row holds. Other agents, skills and attached files all reach the model in the user's name.
import { asList, asObject, asText, type Json } from '../../rules/values';
import { textOf } from '../common/content';

/** `omp @notes.md "Go on"` puts each file before what was typed. */
const ATTACHED_FILES = /^(?:<file name="[^\n]*?">.*?<\/file>\n)+/s;

export interface Typed {
  text: string;
  isMidTurn?: boolean;
}

/** An answer means little without its question. One that timed out was chosen by OMP. */
function answerIn({ question, selectedOptions, customInput, note, timedOut }: Json): string[] {
  const parts = [...(timedOut ? [] : asList(selectedOptions)), customInput, note].flatMap((part) => asText(part) ?? []);
  return parts.length > 0 ? [`"${asText(question) ?? ''}"="${parts.join('; ')}"`] : [];
}

function inMessage({ role, content, synthetic, attribution, steering, toolName, details }: Json): Typed | undefined {
  if (role === 'user' && !synthetic && attribution !== 'agent')
    return { text: textOf(content).replace(ATTACHED_FILES, ''), isMidTurn: steering === true || undefined };
  if (role !== 'toolResult' || toolName !== 'ask') return undefined;
  const answers = asList(asObject(details).results ?? [details]);
  return { text: answers.map(asObject).flatMap(answerIn).join('\n'), isMidTurn: true };
}

function inCustomMessage({ customType, attribution, content, details }: Json): Typed | undefined {
  if (attribution !== 'user') return undefined;
  if (customType === 'collab-prompt') return { text: textOf(content) };
  const { name, args, prompt } = asObject(details);
  return customType === 'skill-prompt' && asText(args)
    ? { text: asText(prompt) ?? `/skill:${name} ${args}` }
    : undefined;
}

export function typedIn(row: Json): Typed | undefined {
  const typed = row.type === 'custom_message' ? inCustomMessage(row) : inMessage(asObject(row.message));
  const text = typed?.text.trim();
  return text ? { ...typed, text } : undefined;
}
