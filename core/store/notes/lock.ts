import { Failed } from '../../rules/failures/failed';
import { MINUTE } from '../../rules/time';
import { acquireLock } from '../files/lock';

/** Keeps a capture from writing into a folder that is being left. `work` must read the settings itself. */
export function withNotesLock<Result>(home: string, work: () => Result): Result {
  const release = acquireLock(home, 'notes', { waitMs: MINUTE });
  if (!release) throw new Failed({ code: 'lock-held', lock: 'notes' });
  try {
    return work();
  } finally {
    release();
  }
}
