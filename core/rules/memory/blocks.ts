import { wholeLines } from '../format';

const DATE = String.raw`(\d{4}-\d\d-\d\d)`;
const DATED_ITEM = new RegExp(String.raw`^[-*+]\s+${DATE}(?:\s\d\d:\d\d\s\[([\w.-]{1,8})\]\s)?`);
const DATED_HEADING = new RegExp(String.raw`^#{1,6}\s+${DATE}`);

/** A piece of a memory file that stays together. Joined in order, a file's blocks are the file. */
export interface Block {
  text: string;
  /** Only dated blocks roll over. */
  date?: string;
  /** The short id of the session that it came from. */
  session?: string;
}

const headingLevel = (line: string): number => /^#{1,6}(?=[^\S\n])/.exec(line)?.[0].length ?? Number.POSITIVE_INFINITY;

const FENCE = '```';

/**
 * For each line, the next one that could close a code fence. An entry of Tidemark's own comes between a fence that was
 * left open and any later one, so that one stray line cannot swallow all that follows.
 */
function fenceEnds(lines: readonly string[]): (number | undefined)[] {
  const ends = new Array<number | undefined>(lines.length);
  let next: number | undefined;
  for (let index = lines.length - 1; index >= 0; index--) {
    const line = lines[index] as string;
    ends[index] = next;
    if (line.trimEnd() === FENCE) next = index;
    else if (next !== undefined && DATED_ITEM.exec(line)?.[2]) next = undefined;
  }
  return ends;
}

/** An item takes only what is plainly its own: indented lines, and code straight after it. A heading takes its subsections. */
function continues(first: string, previous: string, line: string): boolean {
  if (DATED_ITEM.test(first)) return /^\s/.test(line) || (line.startsWith(FENCE) && previous !== '\n');
  return headingLevel(line) > Math.min(headingLevel(first), 6);
}

export function splitBlocks(text: string): Block[] {
  const lines = wholeLines(text);
  const ends = fenceEnds(lines);
  const starts: (Omit<Block, 'text'> & { at: number })[] = [];
  let first: string | undefined;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const dated = DATED_ITEM.exec(line) ?? DATED_HEADING.exec(line);
    if (first === undefined || dated || !continues(first, lines[at - 1] ?? '', line)) {
      starts.push({ at, date: dated?.[1], session: dated?.[2] });
      // Its start says what kind of block it is, and the line may be megabytes long.
      first = line.slice(0, 80);
    }
    if (line.startsWith(FENCE)) at = ends[at] ?? at;
  }
  return starts.map(({ at, date, session }, index) => ({
    text: lines.slice(at, starts[index + 1]?.at).join(''),
    date,
    session,
  }));
}

export const joinBlocks = (blocks: readonly Block[]): string => blocks.map(({ text }) => text).join('');
