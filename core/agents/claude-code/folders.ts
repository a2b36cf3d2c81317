import { join } from 'node:path';
import type { Surroundings } from '../../store/files/home';
import { expandPath, pathIn } from '../../store/files/home';

export function configDirs({ env, settings }: Surroundings): string[] {
  const folders = [env.CLAUDE_CONFIG_DIR || '~/.claude', ...settings['claude_code.config_dirs']];
  return [...new Set(folders.map((folder) => expandPath(folder, env)))];
}

/** A local marketplace with one plugin, which the client runs in place. */
export const marketplaceDir = (home: string): string => pathIn(home, 'agents', 'claude-code', 'marketplace');

export const pluginDir = (home: string): string => join(marketplaceDir(home), 'tidemark');
