// Tokens that the note writer has used, by local day.

import { localDate } from '../../rules/time';
import { asCount, asObject } from '../../rules/values';
import { pathIn } from '../files/home';
import { peekState, writeState } from '../files/state';

const DAYS_KEPT = 31;

const spendPath = (home: string): string => pathIn(home, 'capture', 'spend.json');
const readDays = (home: string): Record<string, unknown> => asObject(peekState(spendPath(home))?.days);

export const spentOn = (home: string, time: number): number => asCount(readDays(home)[localDate(time)]) ?? 0;

export function addSpend(home: string, time: number, tokens: number): void {
  const days = { ...readDays(home), [localDate(time)]: Math.max(0, spentOn(home, time) + tokens) };
  writeState(spendPath(home), { days: Object.fromEntries(Object.entries(days).slice(-DAYS_KEPT)) }, { durable: true });
}
