import type { Problem } from '../../../core/rules/api/snapshot';
import { failureOf, hasFailed, stackOf } from '../../../core/rules/failures/failed';
import type { Failure, ReportFailure } from '../../../core/rules/failures/failure';
import { hashOf } from '../../../core/rules/hash';
import type { Log } from '../../../core/store/files/log';

const MAX_PROBLEMS = 20;

const fingerprint = (failure: Failure): string => hashOf(JSON.stringify(failure));

/** What is wrong right now. Each is logged once, and shown until it is cleared or dismissed. */
export class Problems {
  private readonly current = new Map<string, { failure: Failure; isDismissed?: boolean }>();

  constructor(private readonly warn: Log['warn']) {}

  /** Undefined clears it. */
  set(id: string, failure: Failure | undefined, stack?: string): void {
    const known = this.current.get(id);
    if (!failure) {
      this.current.delete(id);
    } else if (!known || fingerprint(known.failure) !== fingerprint(failure)) {
      this.warn(failure, stack);
      this.current.set(id, { failure });
      const [oldest = ''] = this.current.keys();
      if (this.current.size > MAX_PROBLEMS) this.current.delete(oldest);
    }
  }

  /** Something that happened once, which nothing will clear. */
  readonly report: ReportFailure = (failure) => this.set(fingerprint(failure), failure);

  /** Runs work that may fail without stopping the service. A later success clears its problem. */
  guard<Result>(id: string, work: () => Result): Result | undefined {
    try {
      const result = work();
      this.set(id, undefined);
      return result;
    } catch (error) {
      this.set(id, failureOf(error), stackOf(error));
      return undefined;
    }
  }

  /** The same for work that takes time. */
  async follow<Result>(id: string, work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      const result = await work();
      this.set(id, undefined);
      return result;
    } catch (error) {
      if (!hasFailed(error, 'stopped')) this.set(id, failureOf(error), stackOf(error));
      return undefined;
    }
  }

  dismiss(id: string): void {
    const problem = this.current.get(id);
    if (problem) problem.isDismissed = true;
  }

  list(): Problem[] {
    const shown = [...this.current].filter(([, problem]) => !problem.isDismissed);
    return shown.map(([id, { failure }]) => ({ id, failure }));
  }
}
