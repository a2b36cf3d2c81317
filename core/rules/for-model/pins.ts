// What a running session and its summariser are told of pins and notes. Each gives nothing when there is nothing to say.

const introduced = (introduction: string, list: string | undefined): string =>
  list?.trim() ? `${introduction}\n${list.trim()}` : '';

export const newPinsNotice = (list: string | undefined): string =>
  introduced('The user has pinned this. It applies from now on:', list);

export const summariserPins = (list: string | undefined): string =>
  introduced('The user has pinned the following. Keep each line in the summary, word for word:', list);

export const summariserNotes = (titles: string): string =>
  introduced('This project has saved notes with these titles. Name any that bear on the work:', titles);
