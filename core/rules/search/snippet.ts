// Finding a query's words in a text, to show them.
import { oneLine } from '../format';
import { isUnspaced } from './terms';

const LEAD = 40;
const MOST_MATCHES = 2000;

/** Words have only letters and digits, so they need no escaping. Longer ones are tried first. */
function* matchesIn(text: string, words: readonly string[]): Generator<RegExpExecArray> {
  if (words.length === 0) return;
  const pattern = new RegExp(words.toSorted((a, b) => b.length - a.length).join('|'), 'giu');
  for (const match of text.matchAll(pattern)) {
    const edge = text.slice(Math.max(0, match.index - 1), match.index + 1);
    const isInsideWord = /^\p{L}\p{Ll}$/u.test(edge) && !isUnspaced(edge);
    if (!isInsideWord) yield match;
  }
}

const phraseIn = (text: string, words: readonly string[]): number | undefined =>
  words.length > 1 ? new RegExp(words.join(String.raw`[\W_]{0,4}`), 'iu').exec(text)?.index : undefined;

export const hasPhrase = (text: string, words: readonly string[]): boolean => phraseIn(text, words) !== undefined;

const weigh = (words: readonly string[]): number => [...new Set(words)].join('').length;

/** Where the most of the words come within `length` characters. A long word counts for more. */
function bestStart(text: string, words: readonly string[], length: number): number {
  const near: RegExpExecArray[] = [];
  let [start, most, seen] = [0, 0, 0];
  for (const match of matchesIn(text, words)) {
    near.push(match);
    while (match.index - (near[0]?.index ?? 0) > length) near.shift();
    const count = weigh(near.map(([word]) => word.toLowerCase()));
    if (count > most) [start, most] = [near[0]?.index ?? 0, count];
    if (most >= weigh(words) || ++seen > MOST_MATCHES) break;
  }
  return start;
}

/** One line around the words. */
export function snippetOf(text: string, words: readonly string[], length = 200): string {
  const at = phraseIn(text, words) ?? bestStart(text, words, length / 2);
  if (at <= 1.5 * LEAD) return oneLine(text, length);
  const lead = text.slice(at - LEAD, at).replace(/^\S{0,15}\s+|^[\udc00-\udfff]/, '');
  return `…${oneLine(lead + text.slice(at, at + length * 8), length)}`;
}

/** The text in parts, of which every second is one of the words. */
export function splitAtWords(text: string, words: readonly string[]): string[] {
  const parts: string[] = [];
  let end = 0;
  for (const { 0: word, index } of matchesIn(text, words)) {
    parts.push(text.slice(end, index), word);
    end = index + word.length;
    if (parts.length > MOST_MATCHES) break;
  }
  return [...parts, text.slice(end)];
}
