// Slow work that a hook leaves behind. It runs detached, because agents kill hooks that take their time.
import { setFlagsFromString } from 'node:v8';
import type { Surroundings } from '../core/agents/common/agent';
import { draftQueued, recordQueued, type Worker } from '../core/jobs/capture/run-queue';
import { tendProjects } from '../core/jobs/upkeep/projects';
import { refreshQmd } from '../core/jobs/upkeep/qmd';
import { causeOf } from '../core/rules/values';
import { resolveHome } from '../core/store/files/home';
import { openLog } from '../core/store/files/log';
import { notesDir } from '../core/store/notes/library';
import { loadSettings } from '../core/store/settings/load';

// Parsing a long transcript would otherwise grow the young heap for garbage alone.
setFlagsFromString('--semi-space-growth-factor=1');

const { env, argv } = process;
const home = resolveHome(env, argv[2]);
const log = openLog(home, 'hooks');
const surroundings = (): Surroundings => ({ home, env, settings: loadSettings(home, env).values });
const worker: Worker = {
  home,
  surroundings,
  clock: Date.now,
  report: (message) => log('ERROR', message),
  isRetry: argv[3] === '--retry',
};

function attempt(work: () => unknown): unknown {
  try {
    return work();
  } catch (error) {
    return worker.report(causeOf(error));
  }
}

const hasRecorded = attempt(() => recordQueued(worker));
attempt(() => tendProjects(surroundings(), Date.now()).map((failure) => log('WARNING', failure)));
const hasDrafted = attempt(() => draftQueued(worker));
if (hasRecorded || hasDrafted) attempt(() => refreshQmd(notesDir(surroundings()), env));
