import type { Agent } from '../common/agent';
import { askModel } from './ask-model';
import { sessionRoots } from './folders';
import { ompFormat, sessionIdOf } from './format';
import { installer } from './install';

export const omp: Agent = {
  id: 'omp',
  label: 'OMP',
  format: ompFormat,
  installer,
  askModel,
  sessionIdOf,
  transcriptRoots: ({ env }) => sessionRoots(env),
  rootOf: (transcriptPath) => /^(.*[\\/]sessions)[\\/][^\\/]+[\\/][^\\/]+$/.exec(transcriptPath)?.[1],
  // Its default reserve.
  autoCompactPoint: (window) => window - Math.max(Math.floor(window * 0.15), 16_384),
};
