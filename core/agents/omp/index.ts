import { existsSync } from 'node:fs';
import type { Agent } from '../common/agent';
import { askModel } from './ask-model';
import { agentDirs } from './folders';
import { installer } from './install';
import { ownFiles } from './own-files';
import { resume } from './resume';
import { ompSource } from './source';

export const omp: Agent = {
  ...ompSource,
  installer,
  isFound: ({ env }) => agentDirs(env).some(existsSync),
  askModel,
  // Its default reserve.
  autoCompactPoint: (window) => window - Math.max(Math.floor(window * 0.15), 16_384),
  resume,
  ownFiles,
  // Its profiles can lie only in the user's home, so they are looked for where there are none.
  relocate: (folder) => ({ PI_CODING_AGENT_DIR: folder, PI_CONFIG_DIR: '.tidemark-no-profiles', OMP_PROFILE: '' }),
};
