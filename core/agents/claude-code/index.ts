import { existsSync } from 'node:fs';
import type { Agent } from '../common/agent';
import { askModel } from './ask-model';
import { defaultDir } from './folders';
import { installer } from './install';
import { autoCompactPoint } from './limits';
import { ownFiles } from './own-files';
import { resume } from './resume';
import { SampleSession } from './sample-session';
import { claudeCodeSource } from './source';

export const claudeCode: Agent = {
  ...claudeCodeSource,
  installer,
  isFound: (where) => existsSync(defaultDir(where)),
  askModel,
  autoCompactPoint,
  resume,
  ownFiles,
  relocate: (folder) => ({ CLAUDE_CONFIG_DIR: folder }),
  playSample: (script, stage) => new SampleSession(script, stage).play(),
};
