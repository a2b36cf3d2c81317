const DATE = String.raw`(\d{4}-\d\d-\d\d)`;
const DATED_ITEM = new RegExp(String.raw`^[-*+] +${DATE}(?: \d\d:\d\d \[([\w.-]{1,8})\] )?`);
const DATED_HEADING = new RegExp(`^#{1,6} +${DATE}`);

/** A piece of a memory file that stays together. Joined in order, a file's blocks are the file. */
export interface Block {
  text: string;
  /** Only dated blocks roll over. */
  date?: string;
  /** The end of the id of the session that it came from. */
  session?: string;
}

const headingLevel = (line: string): number => /^#{1,6}(?= )/.exec(line)?.[0].length ?? Number.POSITIVE_INFINITY;

/** As Markdown reads it: an item takes the lines that follow it closely, and a heading takes its subsections. */
function continues(block: Block, line: string): boolean {
  const level = headingLevel(line);
  if (DATED_ITEM.test(block.text))
    return /^\s/.test(line) || !(block.text.endsWith('\n\n') || level <= 6 || /^[-*+] /.test(line));
  return level > Math.min(headingLevel(block.text), 6);
}

export function splitBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  let isFenced = false;
  for (const line of text.match(/[^\n]*\n|[^\n]+/g) ?? []) {
    const last = blocks.at(-1);
    const dated = DATED_ITEM.exec(line) ?? DATED_HEADING.exec(line);
    if (last && (isFenced || (!dated && continues(last, line)))) last.text += line;
    else blocks.push({ text: line, date: dated?.[1], session: dated?.[2] });
    if (line.startsWith('```')) isFenced = !isFenced;
  }
  return blocks;
}

export const joinBlocks = (blocks: readonly Block[]): string => blocks.map(({ text }) => text).join('');

export const sessionTag = (sessionId: string): string => sessionId.slice(-8);
