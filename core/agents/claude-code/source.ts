import { join } from 'node:path';
import type { Source } from '../common/agent';
import { jsonlStorage } from '../jsonl/storage';
import { configDirs } from './folders';
import { claudeCodeFormat } from './format';
import { CLAUDE_CODE } from './profile';
import { registry } from './registry';

const files = jsonlStorage({
  format: claudeCodeFormat,
  roots: (where) => configDirs(where).map((folder) => join(folder, 'projects')),
  rootOf: (path) => /^(.*[\\/]projects)[\\/][^\\/]+[\\/][^\\/]+$/.exec(path)?.[1],
  // Older clients wrote their subagents' files beside the sessions.
  sessionIdOf: (fileName) => /^(?!agent-)(\w[\w.-]*)\.jsonl$/.exec(fileName)?.[1],
});

export const claudeCodeSource: Source = {
  profile: CLAUDE_CODE,
  storage: {
    ...files,
    running: registry.read,
    watched: (roots, sessions) => [...files.watched(roots, sessions), ...roots.map(registry.folder)],
  },
  account: {
    routing:
      /^(CLAUDE_CONFIG_DIR|ANTHROPIC_\w*(BASE_URL|MODEL|PROJECT_ID)|CLAUDE_CODE_USE_\w+|AWS_(PROFILE|REGION)|CLOUD_ML_REGION)$/i,
    credentials: /^(ANTHROPIC_(API_KEY|AUTH_TOKEN|CUSTOM_HEADERS)|CLAUDE_CODE_OAUTH_TOKEN)$/,
    session:
      /^(CLAUDECODE$|CLAUDE_(PID|PROJECT_DIR|PLUGIN_|ENV_FILE)|CLAUDE_CODE_(ENTRYPOINT|SESSION|CHILD|MESSAGING|SSE_PORT))/,
  },
};
