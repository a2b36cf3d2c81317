import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, localDate } from '../core/rules/time';
import { sandbox } from './unit';

export const entry = (daysAgo, session, words) =>
  `- ${localDate(Date.now() - daysAgo * DAY)} 09:00 [${session}] ${words}\n`;

/** A project with one open session, and the way to its memory files. */
export function memory() {
  const box = sandbox();
  box.hook('SessionStart', 'open', { source: 'startup' });
  const { dir } = box.json('memory');
  const path = (tier) => join(dir, `${tier}.md`);
  return { box, path, read: (tier) => (existsSync(path(tier)) ? box.read(path(tier)) : '') };
}
