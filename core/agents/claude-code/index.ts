import { join } from 'node:path';
import type { Agent } from '../common/agent';
import { askModel } from './ask-model';
import { configDirs } from './folders';
import { claudeCodeFormat } from './format';
import { installer } from './install';
import { autoCompactPoint } from './limits';
import { registry } from './registry';

export const claudeCode: Agent = {
  id: 'claude-code',
  label: 'Claude Code',
  format: claudeCodeFormat,
  installer,
  askModel,
  autoCompactPoint,
  registry,
  transcriptRoots: (where) => configDirs(where).map((folder) => join(folder, 'projects')),
  rootOf: (transcriptPath) => /^(.*[\\/]projects)[\\/][^\\/]+[\\/][^\\/]+$/.exec(transcriptPath)?.[1],
  // Older clients wrote their subagents' files beside the sessions.
  sessionIdOf: (fileName) => /^(?!agent-)(\w[\w.-]*)\.jsonl$/.exec(fileName)?.[1],
};
