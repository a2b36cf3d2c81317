import type { Source } from '../common/agent';
import { jsonlStorage } from '../jsonl/storage';
import { sessionRoots } from './folders';
import { ompFormat, sessionIdOf } from './format';
import { OMP } from './profile';

export const ompSource: Source = {
  profile: OMP,
  storage: jsonlStorage({
    format: ompFormat,
    sessionIdOf,
    roots: ({ env }) => sessionRoots(env),
    rootOf: (path) => /^(.*[\\/]sessions)[\\/][^\\/]+[\\/][^\\/]+$/.exec(path)?.[1],
  }),
  // It speaks to several providers, through each one's own variables.
  account: {
    routing:
      /^(PI_(CODING_AGENT|CONFIG)_DIR|(OMP|PI)_PROFILE|OPENAI_BASE_URL|ANTHROPIC_\w*(BASE_URL|MODEL|PROJECT_ID)|CLAUDE_CODE_USE_\w+|AWS_(PROFILE|REGION)|CLOUD_ML_REGION)$/i,
    credentials: /^(ANTHROPIC_(API_KEY|AUTH_TOKEN|CUSTOM_HEADERS)|OPENAI_API_KEY)$/,
  },
};
