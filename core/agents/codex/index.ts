import type { Agent } from '../common/agent';
import { jsonlStorage } from '../jsonl/storage';
import { CODEX } from './profile';

export const codex: Agent = {
  profile: CODEX,
  storage: jsonlStorage({
    format: {
      sizeMarks: [],
      entries: () => [],
      cacheUse: () => ({ cacheRead: 0, cacheWritten: 0 }),
      link: () => undefined,
    },
    sessionIdOf: () => undefined,
    roots: () => [],
    rootOf: () => undefined,
  }),
  account: { harmless: /^$/, overriding: /^$/ },
  installer: { edits: () => [], copyFiles() {}, register() {}, unregister() {}, check: () => undefined },
  isFound: () => false,
  autoCompactPoint: (window) => window,
  relocate: () => ({}),
};
