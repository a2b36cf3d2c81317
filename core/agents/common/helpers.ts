// The scripts that any agent may need beside its own: `out/` has them, and an installer copies them into the home.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeIfChanged } from '../../store/files/copy';
import { pathIn } from '../../store/files/home';

/** The detached worker, one call of the recall or search tool, and the MCP server that offers both. */
type Helper = 'worker' | 'tools' | 'mcp';

export const builtHelper = (outDir: string, helper: Helper): string => join(outDir, 'worker', `${helper}.cjs`);

export const helperPath = (home: string, agentId: string, helper: Helper): string =>
  pathIn(home, 'agents', agentId, `${helper}.cjs`);

export function copyHelpers(home: string, agentId: string, outDir: string, helpers: readonly Helper[]): void {
  for (const helper of helpers)
    writeIfChanged(helperPath(home, agentId, helper), readFileSync(builtHelper(outDir, helper)));
}
