// The service's slow rounds: looking after the home, and saying when something is wrong with it.
import { join } from 'node:path';
import { tendProjects } from '../../../core/jobs/upkeep/projects';
import { DAY, localTime, toIso } from '../../../core/rules/time';
import { causeOf } from '../../../core/rules/values';
import { pathIn } from '../../../core/store/files/home';
import { lastError } from '../../../core/store/files/log';
import { listFolder, statIfExists } from '../../../core/store/files/read';
import { readState } from '../../../core/store/files/state';
import { writeAtomic } from '../../../core/store/files/write';
import { resumeCapture } from '../capture';
import type { Context } from '../runtime/context';

const inside = (folder: string): string[] => listFolder(folder).map((name) => join(folder, name));

/** Files whose readers carry on without them, and so would not report damage. */
function bookkeepingFiles(home: string): string[] {
  const ofProjects = inside(pathIn(home, 'projects')).flatMap((folder) => [
    ...inside(folder),
    ...inside(join(folder, 'starts')),
  ]);
  const named = [
    pathIn(home, 'larkSecret'),
    ...inside(pathIn(home, 'capture')),
    ...inside(pathIn(home, 'live')),
    ...ofProjects,
  ];
  return [
    ...named.filter((path) => path.endsWith('.json')),
    ...inside(pathIn(home, 'watermarks')).filter((path) => !path.endsWith('.tmp')),
  ];
}

export class Upkeep {
  private checkedAt = 0;

  constructor(private readonly context: Context) {}

  reportHookFailure(): void {
    const { home, clock, problems } = this.context;
    const failure = problems.guard('hook-log', () => lastError(home, 'hooks'));
    const isRecent = failure && clock() - failure.at < DAY;
    problems.set(
      'hooks',
      isRecent ? `Work in the background failed at ${localTime(failure.at)}: ${failure.message}` : undefined,
    );
  }

  everyMinute(): void {
    const { home, clock, problems } = this.context;
    problems.guard('capture', () => resumeCapture(this.context));
    // Hooks cannot report a disk that they cannot write to, so the service tries it for them.
    try {
      writeAtomic(pathIn(home, 'cache', 'write-test'), toIso(clock()));
      problems.set('home', undefined);
    } catch (error) {
      problems.set('home', `Tidemark cannot save anything until this is fixed. ${causeOf(error)}`);
    }
  }

  nowAndThen(): void {
    const { home, clock, problems } = this.context;
    const since = this.checkedAt;
    this.checkedAt = Date.now();
    for (const path of problems.guard('audit', () => bookkeepingFiles(home)) ?? []) {
      try {
        if ((statIfExists(path)?.mtimeMs ?? 0) >= since) readState(path);
      } catch (error) {
        problems.report(causeOf(error));
      }
    }
    const failures = problems.guard('upkeep', () => tendProjects(this.context, clock()));
    problems.set('roll-over', failures?.join('\n') || undefined);
  }
}
