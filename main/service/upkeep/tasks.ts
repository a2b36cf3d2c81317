import { auditState } from '../../../core/jobs/upkeep/audit';
import { catchUp, tendHome } from '../../../core/jobs/upkeep/tend';
import type { Tasks } from '../runtime/tasks';

export const upkeepTasks = {
  adopt: (given) => void catchUp(given, given.now, given.log),
  audit: ({ home, report }, since: number) => auditState(home, since).forEach(report),
  tend: (given) => tendHome(given, given.now, given.log),
} satisfies Tasks;

export type UpkeepTasks = typeof upkeepTasks;
