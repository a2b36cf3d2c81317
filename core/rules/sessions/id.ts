// How a session's id is shown, and how it may be typed.

const SHORT = 8;
/** A version 7 UUID, or a word and twelve digits. Sessions that start close together share that beginning. */
const BEGINS_WITH_TIME = /^[\da-f]{8}-[\da-f]{4}-7|^[a-z]+_[\da-f]{12}/i;

export const shortId = (id: string): string => (BEGINS_WITH_TIME.test(id) ? id.slice(-SHORT) : id.slice(0, SHORT));

/** By its short form or by its start, in any letter case. */
export const isNamedBy = (id: string, typed: string): boolean =>
  typed !== '' && [id, shortId(id)].some((form) => form.toLowerCase().startsWith(typed.toLowerCase()));
