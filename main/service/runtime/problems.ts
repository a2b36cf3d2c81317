import type { Problem } from '../../../core/rules/api/snapshot';
import { hashOf } from '../../../core/rules/hash';
import { causeOf } from '../../../core/rules/values';
import type { Log } from '../../../core/store/files/log';

const MAX_PROBLEMS = 20;

/** What is wrong right now. Each is logged once, and shown until it is cleared or dismissed. */
export class Problems {
  private readonly current = new Map<string, { message: string; isDismissed?: boolean }>();

  constructor(private readonly log: Log) {}

  /** Undefined clears it. */
  set(id: string, message: string | undefined): void {
    if (message === undefined) {
      this.current.delete(id);
    } else if (this.current.get(id)?.message !== message) {
      this.log('WARNING', message);
      this.current.set(id, { message });
      const [oldest = ''] = this.current.keys();
      if (this.current.size > MAX_PROBLEMS) this.current.delete(oldest);
    }
  }

  /** Something that happened once, which nothing will clear. */
  readonly report = (message: string): void => this.set(hashOf(message), message);

  /** Runs work that may fail without stopping the service. A later success clears its problem. */
  guard<Result>(id: string, work: () => Result): Result | undefined {
    try {
      const result = work();
      this.set(id, undefined);
      return result;
    } catch (error) {
      this.set(id, causeOf(error));
      return undefined;
    }
  }

  dismiss(id: string): void {
    const problem = this.current.get(id);
    if (problem) problem.isDismissed = true;
  }

  list(): Problem[] {
    const shown = [...this.current].filter(([, problem]) => !problem.isDismissed);
    return shown.map(([id, { message }]) => ({ id, message }));
  }
}
