const DATE = String.raw`(\d{4}-\d\d-\d\d)`;
const DATED_ITEM = new RegExp(String.raw`^[-*+] +${DATE}(?: \d\d:\d\d)?(?: \[([\w.-]+)\])?`);
const DATED_HEADING = new RegExp(`^#{1,6} +${DATE}`);

/** A piece of a memory file that stays together. Joined in order, a file's blocks are the file. */
export interface Block {
  text: string;
  /** Only dated blocks roll over. */
  date?: string;
  /** The end of the id of the session that it came from. */
  session?: string;
}

/** A dated list item takes its indented lines, a dated heading takes its body, and other text goes by paragraph. */
export function splitBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  let kind: 'item' | 'heading' | 'prose' = 'prose';
  let isFenced = false;
  for (const line of text.match(/[^\n]*\n|[^\n]+/g) ?? []) {
    const last = blocks.at(-1);
    const item: RegExpExecArray | null = isFenced ? null : DATED_ITEM.exec(line);
    const heading: RegExpExecArray | null = isFenced ? null : DATED_HEADING.exec(line);
    const continues = {
      item: /^\s/.test(line),
      heading: !line.startsWith('#'),
      prose: /^\s/.test(line) || !(last?.text.endsWith('\n\n') || /^([-*+]|#+) /.test(line)),
    }[kind];
    if (last && !item && !heading && (continues || isFenced)) {
      last.text += line;
    } else {
      blocks.push({ text: line, date: (item ?? heading)?.[1], session: item?.[2] });
      kind = item ? 'item' : heading ? 'heading' : 'prose';
    }
    if (line.startsWith('```')) isFenced = !isFenced;
  }
  return blocks;
}

export const joinBlocks = (blocks: readonly Block[]): string => blocks.map(({ text }) => text).join('');

export const sessionTag = (sessionId: string): string => sessionId.slice(-8);
