import { parse, stringify } from 'yaml';
import type { Failure } from '../../rules/failures/failure';
import { asObject, type Json } from '../../rules/values';

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)/s;

export const frontMatter = (fields: Json): string => `---\n${stringify(fields, { lineWidth: 0 })}---\n`;

/** Keys come back in lower case. Front matter that does not parse is left in the body, so that nothing is hidden. */
export function splitFrontMatter(text: string): { fields: Json; body: string; failure?: Failure } {
  const match = FRONT_MATTER.exec(text);
  if (!match) return { fields: {}, body: text };
  try {
    const entries = Object.entries(asObject(parse((match[1] ?? '').replaceAll('\u00a0', ' '), { logLevel: 'error' })));
    return {
      fields: Object.fromEntries(entries.map(([key, value]) => [key.toLowerCase(), value])),
      body: text.slice(match[0].length),
    };
  } catch (error) {
    return {
      fields: {},
      body: text,
      failure: { code: 'bad-front-matter', detail: (error as Error).message.split('\n')[0] ?? '' },
    };
  }
}
