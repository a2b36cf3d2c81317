import * as v from 'valibot';
import { NOTE_TYPES } from '../notes/note';
import type { Hits, Origin } from '../search/hit';
import { command, id, nothing, text } from './inputs';

export const SEARCH_QUERIES = {
  /** It reads the index as it is. */
  'search.find': v.object({
    query: text(200),
    projectId: v.optional(id),
    type: v.optional(v.picklist([...NOTE_TYPES, 'conversation'])),
  }),
  'search.read': v.object({ ref: id }),
};

export const SEARCH_COMMANDS = {
  /** Starts bringing the index up to date, and answers when that is done or a moment has passed. */
  'search.update': command(nothing, 'search.find'),
};

export interface SearchOutputs {
  'search.find': Hits;
  /** Redacted. */
  'search.read': Origin & { text: string; images: number };
  /** From 0 to 1. */
  'search.update': { progress: number };
}
