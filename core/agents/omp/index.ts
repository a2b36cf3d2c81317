import type { Agent } from '../common/agent';
import { askModel } from './ask-model';
import { installer } from './install';
import { ownFiles } from './own-files';
import { resume } from './resume';
import { ompSource } from './source';

export const omp: Agent = {
  ...ompSource,
  installer,
  askModel,
  // Its default reserve.
  autoCompactPoint: (window) => window - Math.max(Math.floor(window * 0.15), 16_384),
  resume,
  ownFiles,
  relocate: (folder) => ({ PI_CODING_AGENT_DIR: folder }),
};
