import * as v from 'valibot';
import type { Week } from '../week/view';
import { text } from './inputs';

export const WEEK_QUERIES = {
  /** The week that holds a day such as 2026-03-29, or else the current one. */
  'week.read': v.object({ day: v.optional(text(300)) }),
};

export interface WeekOutputs {
  'week.read': Week;
}
