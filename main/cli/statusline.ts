import { join } from 'node:path';
import { DEFAULT_AGENT } from '../../core/agents';
import type { Command } from './command';

export const statusline: Command = {
  summary: `Print a one-line gauge for ${DEFAULT_AGENT.profile.label}’s status line`,
  run({ outDir }) {
    // The hook would take a flag for the home that it was installed for.
    process.argv.splice(2, Number.POSITIVE_INFINITY, 'statusline');
    return void require(join(outDir, 'plugin', 'hooks', 'statusline.cjs'));
  },
};
