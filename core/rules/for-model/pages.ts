/** Clients cut a tool's output at about 25,000 tokens, and the densest text has a token to each 1.3 bytes. */
export const PAGE_BYTES = 30_000;

const bytesOf = (point: number): number => (point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4);

/** Joined, they are the text. Each ends at a line's end if one is near, and never inside a character. */
export function pagesOf(text: string): string[] {
  const pages: string[] = [];
  let [start, bytes] = [0, 0];
  for (let index = 0; index < text.length; ) {
    const point = text.codePointAt(index) as number;
    bytes += bytesOf(point);
    if (bytes <= PAGE_BYTES) index += point > 0xffff ? 2 : 1;
    else {
      const full = text.slice(start, index);
      const lines = full.slice(0, full.lastIndexOf('\n') + 1);
      const page = lines.length > 0.9 * full.length ? lines : full;
      pages.push(page);
      start += page.length;
      [index, bytes] = [start, 0];
    }
  }
  return [...pages, text.slice(start)];
}
