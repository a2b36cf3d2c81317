// What the recall tool answers.
import { plural } from '../format';
import { pagesOf } from './pages';
import type { ToolAnswer } from './tools';

export const refusal = (text: string): ToolAnswer => ({ text, isError: true });

export const NOT_A_REF = refusal(
  'That is not a ref. A ref is the 8 letters and digits after "ref=" in a stub, a memory line or a hit.',
);

export const unknownRef = (ref: string): ToolAnswer =>
  refusal(
    `Nothing in this project has ref=${ref}. Check it against the stub. If it is right, its source has been deleted: use search, or run the tool again.`,
  );

export function recalledPage({ ref, text, images }: ToolAnswer & { ref: string }, page: number): ToolAnswer {
  const pages = pagesOf(text);
  const shown = pages[page - 1];
  if (shown === undefined) return refusal(`There is no such page. ref=${ref} has ${plural(pages.length, 'page')}.`);
  const next = page < pages.length ? ` Call recall with page=${page + 1} for more.` : '';
  return {
    text: pages.length > 1 ? `${shown}\n[Page ${page} of ${pages.length}.${next}]` : shown,
    images: page === 1 ? images : undefined,
  };
}
