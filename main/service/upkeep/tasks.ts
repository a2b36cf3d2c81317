import { auditState } from '../../../core/jobs/upkeep/audit';
import { tendHome } from '../../../core/jobs/upkeep/tend';
import { tidyRecords } from '../../../core/store/sessions/records';
import type { Tasks } from '../runtime/tasks';

export const upkeepTasks = {
  adopt: ({ home, now }) => void tidyRecords(home, now),
  audit: ({ home, report }, since: number) => auditState(home, since).forEach(report),
  tend: (given) => tendHome(given, given.now, given.log),
} satisfies Tasks;

export type UpkeepTasks = typeof upkeepTasks;
