import { join } from 'node:path';
import type { Surroundings } from '../../store/files/home';
import { expandPath, pathIn } from '../../store/files/home';

export const PLUGIN_ID = 'tidemark@tidemark';

export const defaultDir = ({ env }: Surroundings): string => expandPath(env.CLAUDE_CONFIG_DIR || '~/.claude', env);

export const listedDirs = ({ env, settings }: Surroundings): string[] =>
  settings['claude_code.config_dirs'].map((folder) => expandPath(folder, env));

export const configDirs = (where: Surroundings): string[] => [...new Set([defaultDir(where), ...listedDirs(where)])];

/** A local marketplace with one plugin, which the client runs in place. */
export const marketplaceDir = (home: string): string => pathIn(home, 'agents', 'claude-code', 'marketplace');

export const pluginDir = (home: string): string => join(marketplaceDir(home), 'tidemark');
