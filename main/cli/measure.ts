import { statSync } from 'node:fs';
import { AGENTS } from '../../core/agents';
import { formatExact } from '../../core/rules/format';
import type { Measurement } from '../../core/rules/sessions/size';
import type { Command } from './command';
import { misuse } from './command';

const WITHOUT_SIZE = {
  compacted: 'Compacted. There is no exact size until the next reply.',
  unmeasured: 'No reply of the main conversation has a size yet.',
};

/** The size by each agent that could have written the file. */
function measureFile(path: string): Measurement[] {
  const stats = statSync(path);
  if (!stats.isFile()) throw misuse(`${path} is not a file.`);
  const sizes = AGENTS.flatMap(({ storage }) => {
    const session = storage.sessionIn(path);
    return session ? storage.measure(session) : [];
  });
  // A few bytes can only be blank lines.
  if (sizes.length > 0 || stats.size <= 8) return sizes;
  throw misuse(`${path} is not a transcript: it has no whole line of UTF-8 JSON with a "type".`);
}

export const measure: Command = {
  usage: 'FILE',
  summary: 'Print the context size of a transcript',
  takesWords: true,
  run({ words: [path, ...rest] }) {
    if (!path || rest.length > 0) throw misuse('Name one transcript: tidemark measure FILE');
    // No row means something in two formats, so the first agent that finds anything wrote the file.
    for (const { state, contextTokens } of measureFile(path)) {
      if (state === 'unmeasured') continue;
      const text = contextTokens ? `${formatExact(contextTokens)} tokens` : WITHOUT_SIZE.compacted;
      return { text, json: { contextTokens, state } };
    }
    return { text: WITHOUT_SIZE.unmeasured, json: { contextTokens: null, state: 'unmeasured' } };
  },
};
