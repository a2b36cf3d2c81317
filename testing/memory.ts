import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, localDate } from '../core/rules/time';
import { defaultMemoryDir } from '../core/store/memory/files';
import { projectOf } from '../core/store/projects/identify';
import { sandbox } from './unit';

export const entry = (daysAgo, session, words) =>
  `- ${localDate(Date.now() - daysAgo * DAY)} 09:00 [${session}] ${words}\n`;

/** The default one of the sandbox's project. */
export const memoryFolder = ({ home, project }) => defaultMemoryDir({ home, project: projectOf(home, project) });

/** A project with one open session, and the way to its memory files. */
export function memory() {
  const box = sandbox();
  box.hook('SessionStart', 'open', { source: 'startup' });
  const path = (tier) => join(memoryFolder(box), `${tier}.md`);
  return { box, path, read: (tier) => (existsSync(path(tier)) ? box.read(path(tier)) : '') };
}
