import { formatExact, plural } from '../format';
import type { Fate, MovePlan } from '../texts/move';

/** `keptIn` is where the app shows a text that gives way, such as "in the trash". */
export function explainFate({ fate, count }: MovePlan['groups'][number], keptIn: string): string {
  const phrases: Record<Fate, string> = {
    moved: 'will move there',
    copied: 'will be copied, and stay in the old folder too',
    same: 'already there, with the same text',
    found: 'already there will be used as well',
    joined: 'will be joined with the text that is there',
    replaces: `will replace the copy that is there, which is kept ${keptIn}`,
    yields: `will give way to a newer one, and be kept ${keptIn}`,
    renamed: 'will get a new name, beside a different one that is there',
    deleted: 'there, which you have deleted here, will go to the trash',
  };
  return `${plural(count, 'file')} ${phrases[fate]}`;
}

export const listNames = ({ count, names }: MovePlan['groups'][number]): string =>
  names.join(', ') + (count > names.length ? ` and ${formatExact(count - names.length)} more` : '');
