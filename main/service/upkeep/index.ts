import { failureOf } from '../../../core/rules/failures/failed';
import { allOf } from '../../../core/rules/failures/failure';
import { DAY, toIso } from '../../../core/rules/time';
import { pathIn } from '../../../core/store/files/home';
import { lastError } from '../../../core/store/files/log';
import { writeAtomic } from '../../../core/store/files/write';
import type { Context, Feature, Round } from '../runtime/context';
import type { Sessions } from '../sessions';
import type { UpkeepTasks } from './tasks';

/** The service's slow rounds: looking after the home, and saying when something is wrong with it. */
export class Upkeep implements Feature {
  private auditedAt = 0;

  constructor(
    private readonly context: Context,
    private readonly sessions: Sessions,
  ) {}

  read(): void {
    const { home, clock, problems } = this.context;
    const last = lastError(home, 'hooks');
    problems.set('hooks', last && clock() - last.at < DAY ? { code: 'background-failed', ...last } : undefined);
  }

  watched(): string[] {
    return [pathIn(this.context.home, 'logs')];
  }

  /** A little each minute, and the rest whenever the agents' storage has been looked through. */
  async run({ isPeriodic, hasScanned }: Round & { hasScanned: boolean }): Promise<void> {
    const { problems, caretaker } = this.context;
    const run = caretaker.runner<UpkeepTasks>();
    if (isPeriodic) this.tryWriting();
    if (hasScanned) {
      const since = this.auditedAt;
      this.auditedAt = Date.now();
      await problems.follow('audit', () => run('audit', since));
      problems.set('roll-over', allOf((await problems.follow('upkeep', () => run('tend'))) ?? []));
    } else if (isPeriodic && this.sessions.needsAdopting) {
      await problems.follow('upkeep', () => run('adopt'));
    }
  }

  /** Hooks cannot report a disk that they cannot write to, so the service tries it for them. */
  private tryWriting(): void {
    const { home, clock, problems } = this.context;
    try {
      writeAtomic(pathIn(home, 'cache', 'write-test'), toIso(clock()));
      problems.set('home', undefined);
    } catch (error) {
      problems.set('home', { code: 'home-unwritable', cause: failureOf(error) });
    }
  }
}
