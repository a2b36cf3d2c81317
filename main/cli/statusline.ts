import { join } from 'node:path';
import { DEFAULT_AGENT } from '../../core/agents';
import type { Command } from './command';

export const statusline: Command = {
  summary: `Print a gauge for ${DEFAULT_AGENT.profile.label}’s status line`,
  details:
    'Pipe a status line’s input to it. If you have none of your own, "tidemark install --statusline" sets it up.',
  examples: { 'statusline < input.json': 'Print one line for the session that the input names' },
  run({ outDir }) {
    // The hook would take a flag for the home that it was installed for.
    process.argv.splice(2, Number.POSITIVE_INFINITY, 'statusline');
    return void require(join(outDir, 'plugin', 'hooks', 'statusline.cjs'));
  },
};
