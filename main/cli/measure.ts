import { statSync } from 'node:fs';
import { AGENTS } from '../../core/agents';
import { measure as measureTranscript } from '../../core/agents/jsonl/measure';
import { formatExact } from '../../core/rules/format';
import { rowsForward } from '../../core/store/files/rows';
import type { Command } from './command';

const WITHOUT_SIZE = {
  compacted: 'Compacted. There is no exact size until the next reply.',
  unmeasured: 'No reply of the main conversation has a size yet.',
};

function assertTranscript(path: string): void {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error(`${path} is not a file.`);
  for (const { row } of rowsForward(path)) if (typeof row.type === 'string') return;
  // A few bytes can only be blank lines.
  if (stats.size > 8) throw new Error(`${path} is not a transcript: it has no whole line of UTF-8 JSON with a "type".`);
}

export const measure: Command = {
  usage: 'FILE',
  summary: 'Print the context size of a transcript',
  takesWords: true,
  run({ words: [path, ...rest] }) {
    if (!path || rest.length > 0) throw new Error('Name one transcript: tidemark measure FILE');
    assertTranscript(path);
    // No row means something in two formats, so the first agent that finds anything wrote the file.
    for (const { format } of AGENTS) {
      const { state, contextTokens } = measureTranscript(path, format);
      if (state === 'unmeasured') continue;
      const text = contextTokens ? `${formatExact(contextTokens)} tokens` : WITHOUT_SIZE.compacted;
      return { text, json: { contextTokens, state } };
    }
    return { text: WITHOUT_SIZE.unmeasured, json: { contextTokens: null, state: 'unmeasured' } };
  },
};
