// What is typed after a session's pin command.

export type PinRequest =
  | { action: 'help' | 'list' }
  | { action: 'add' | 'remove'; text: string; isForProject: boolean }
  | { action: 'mistyped'; flag: string };

/** Some keyboards turn two hyphens into a dash. A list's bullet and a negative number are no flags. */
const FIRST_FLAG = /^(?:--?|[–—])([a-z]\S*|\?)\s*/i;
const LAST_FLAG = /\s+(?:--|[–—])(project|remove)$/i;
const END_OF_FLAGS = /^(--|—)(\s+|$)/;
const FLAGS = ['project', 'remove', 'list', 'help', 'h', '?'];

/** Nobody means to pin just "list", "help" or "remove 2". */
export function bareRequest(text: string): PinRequest | undefined {
  const [, word, number] = /^(?:(list|help)|(?:remove|rm|delete)\s+(\d+))$/i.exec(text) ?? [];
  if (number) return { action: 'remove', text: number, isForProject: false };
  return word ? { action: word.toLowerCase() === 'list' ? 'list' : 'help' } : undefined;
}

/** Flags come first or last. In between they are text, as in "never use --force here". */
export function parsePinRequest(typed: string): PinRequest {
  const flags = new Set<string>();
  let text = typed.trim();
  for (let found = FIRST_FLAG.exec(text); found; found = FIRST_FLAG.exec(text)) {
    const flag = found[1]?.toLowerCase() ?? '';
    if (!FLAGS.includes(flag)) return { action: 'mistyped', flag: found[0].trim() };
    flags.add(flag);
    text = text.slice(found[0].length);
  }
  const isLiteral = END_OF_FLAGS.test(text);
  for (let found = LAST_FLAG.exec(text); found && !isLiteral; found = LAST_FLAG.exec(text)) {
    flags.add(found[1]?.toLowerCase() ?? '');
    text = text.slice(0, found.index);
  }
  const bare = bareRequest(text);
  text = text.replace(END_OF_FLAGS, '');

  if (['help', 'h', '?'].some((flag) => flags.has(flag))) return { action: 'help' };
  const isForProject = flags.has('project');
  if (flags.has('remove')) return { action: 'remove', text, isForProject };
  return bare ?? (text && !flags.has('list') ? { action: 'add', text, isForProject } : { action: 'list' });
}
