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
  account: {
    harmless: /^(PI_(CODING_AGENT|CONFIG)_DIR|(OMP|PI)_PROFILE)=/,
    // It speaks to dozens of providers, and a user may add more, so anything like a key or a server counts.
    overriding:
      /^(?!(OMP|PI)_PROFILE=)\w*(KEY|TOKEN|SECRET|PASS|CRED|AUTH|API|URL|HOST|ENDPOINT|PROFILE|PROJECT|REGION|_USE_)\w*=/i,
  },
};
