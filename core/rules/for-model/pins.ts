// What a running session, its subagents and its summariser are told. Each gives nothing when there is nothing to say.

const introduced = (introduction: string, list: string | undefined): string =>
  list?.trim() ? `${introduction}\n${list.trim()}` : '';

export const newPinsNotice = (list: string | undefined): string =>
  introduced('The user has pinned this. It applies from now on:', list);

export const subagentPins = (list: string | undefined): string =>
  introduced('The user has pinned the following for all work here. It applies to your task too:', list);

export const subagentPinsAt = (paths: readonly string[]): string =>
  introduced('The user has pinned rules that apply to your task too. Read them first:', paths.join('\n'));

export const summariserFocus = (focus: string | undefined): string =>
  introduced('The user asks that the summary focus on this:', focus);

export const summariserPins = (list: string | undefined): string =>
  introduced('The user has pinned the following. Keep each line in the summary, word for word:', list);

export const summariserNotes = (titles: string): string =>
  introduced('This project has saved notes with these titles. Name any that bear on the work:', titles);
