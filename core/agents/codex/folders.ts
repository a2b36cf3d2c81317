import { join } from 'node:path';
import type { Environment } from '../../rules/values';
import { expandPath } from '../../store/files/home';

export const USUAL_HOME = '~/.codex';

export const codexHome = (env: Environment): string => expandPath(env.CODEX_HOME || USUAL_HOME, env);

export const rootOf = (path: string): string | undefined =>
  /^(.*)[\\/](sessions([\\/]\d+){3}|archived_sessions)[\\/]rollout-[^\\/]+$/.exec(path)?.[1];

export const configPath = (root: string): string => join(root, 'config.toml');
export const hooksPath = (root: string): string => join(root, 'hooks.json');
export const titlesPath = (root: string): string => join(root, 'session_index.jsonl');
