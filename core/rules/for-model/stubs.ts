// What stands in a conversation for a text that was left out.
import { formatExact, oneLine, plural } from '../format';

const STUB = /\[(?:Trimmed|Shortened)[^\n[\]]{1,160} ref=[0-9a-z]{8}]/g;

export interface Stubbed {
  ref: string;
  tool: string;
  part: 'input' | 'result' | 'error';
  length: number;
  images?: number;
}

export function stubFor({ ref, tool, part, length, images }: Stubbed): string {
  const size = [length > 0 && `${formatExact(length)} chars`, images && plural(images, 'image')].filter(Boolean);
  return `[Trimmed ${oneLine(tool, 60).replace(/[[\]]/g, '')} ${part}, ${size.join(', ')}; recall ref=${ref}]`;
}

export const cutMark = (length: number, ref: string): string =>
  `[Shortened by ${formatExact(length)} chars; recall ref=${ref}]`;

export const stubsIn = (text: string): string[] => text.match(STUB) ?? [];

export const refOfStub = (stub: string): string => stub.slice(stub.lastIndexOf('=') + 1, -1);

export const stubRefusal = (stub: string): string =>
  `Nothing was written. ${stub} only stands for text that was left out of this conversation. Call recall with ref "${refOfStub(stub)}" and use what it returns, or read the file again.`;

/** In a tool's input, without what an edit takes out: its old text, or a patch's removed and unchanged lines. */
export function stubsWritten(value: unknown, field = ''): string[] {
  if (typeof value === 'object' && value !== null) {
    const { old_string, oldString } = value as Record<string, unknown>;
    const replaced = stubsIn(String(old_string ?? oldString));
    return Object.entries(value)
      .flatMap(([name, inner]) => stubsWritten(inner, name))
      .filter((stub) => !replaced.includes(stub));
  }
  if (typeof value !== 'string') return [];
  return stubsIn(['diff', 'input', 'patchText'].includes(field) ? value.replace(/^[- ].*/gm, '') : value);
}
