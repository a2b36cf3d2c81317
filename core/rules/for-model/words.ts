// The user's earlier messages as the model is given them. A fork has only this text to go by, so it can be read back.
import { plural } from '../format';

const HEADING = '# The user’s earlier messages';
const INTRODUCTION =
  'Tidemark kept these through the compaction, word for word and oldest first. They have been acted on already, so do not answer them again. Standing instructions in them still apply, and a later message overrides an earlier one.';
const ENDING = 'End of the earlier messages.';

export interface Carried {
  messages: string[];
  /** How many had no room, and the refs of the latest of those. */
  leftOut: number;
  refs: string[];
}

export const CARRIED = new RegExp(`^${HEADING}\n`);

export const isCarried = (text: string): boolean => CARRIED.test(text);

/** A set that came beside a prompt is inside the client's own wrapping. */
export const carriedWithin = (text: string): string =>
  text.includes(`${HEADING}\n${INTRODUCTION}`) ? text.slice(text.indexOf(HEADING)) : '';

/** A line that none of the messages has. */
function fenceFor(messages: readonly string[]): string {
  for (let fence = '-----'; ; fence += '-') {
    if (!messages.some((text) => text.includes(fence) && text.split('\n').includes(fence))) return fence;
  }
}

export function writeCarried({ messages, leftOut, refs }: Carried): string {
  const listed = refs.map((ref) => ` ref=${ref}`).join('');
  const ways = refs.length < leftOut ? 'Search finds them all, and recall gives these' : 'Recall gives them';
  const notice = leftOut > 0 ? `\n[No room for ${plural(leftOut, 'message')}. ${ways}:${listed}]` : '';
  return [`${HEADING}\n${INTRODUCTION}${notice}`, ...messages, ENDING].join(`\n${fenceFor(messages)}\n`);
}

export function readCarried(text: string): Carried {
  const fence = /\n-{5,}\n/.exec(text)?.[0];
  const [head = '', ...parts] = fence ? text.split(fence) : [];
  return {
    messages: parts.slice(0, -1),
    leftOut: Number(/\[No room for ([\d,]+)/.exec(head)?.[1]?.replaceAll(',', '') ?? 0),
    refs: [...head.matchAll(/ref=(\w+)/g)].map(([, ref = '']) => ref),
  };
}
