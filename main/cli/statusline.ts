import { join } from 'node:path';
import type { Command } from './command';

export const statusline: Command = {
  summary: 'Print a one-line gauge for Claude Code’s status line',
  run: ({ outDir }) => void require(join(outDir, 'plugin', 'hooks', 'statusline.cjs')),
};
