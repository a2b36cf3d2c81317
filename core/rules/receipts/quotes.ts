import { byteLength } from '../format';

/** In bytes. A shorter message, such as "yes", turns up in a summary by accident. */
const DISTINCTIVE = 20;
const QUOTATION_MARKS = ['""', '“”', "''", '‘’', '``', '「」', '『』', '«»'];

const squeezed = (text: string): string => text.replace(/\s+/g, '');

/** Whether a summary has a message whole, whitespace aside. A short one must be in quotation marks, or on its own line. */
export function quotedIn(summary: string): (message: string) => boolean {
  const whole = squeezed(summary);
  const lines = new Set(summary.split('\n').map((line) => squeezed(line.replace(/^\s*(?:[-*+>]|\d+[.)])\s/, ''))));
  return (message) => {
    const text = squeezed(message);
    if (!text || !whole.includes(text)) return false;
    if (byteLength(text) >= DISTINCTIVE || lines.has(text)) return true;
    return QUOTATION_MARKS.some(([opening, closing]) => whole.includes(`${opening}${text}${closing}`));
  };
}
