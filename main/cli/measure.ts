import { formatExact } from '../../core/rules/format';
import type { Command } from './command';
import { misuse } from './command';
import { readingsOf } from './transcript';

const WITHOUT_SIZE = {
  compacted: 'Compacted. There is no exact size until the next reply.',
  unmeasured: 'No reply of the main conversation has a size yet.',
};

export const measure: Command = {
  takes: 'SESSION|FILE',
  summary: 'Print the context size of a session or a transcript',
  details: 'The figure is the agent’s own. After a compaction there is none until the next reply.',
  examples: { 'measure checkout': 'Measure a session', 'measure ./saved.jsonl': 'Measure a transcript' },
  run({ words: [path, ...rest] }) {
    if (!path || rest.length > 0) throw misuse('Name one transcript: tidemark measure FILE');
    // No row means something in two formats, so the first agent that finds anything wrote the file.
    for (const { storage, session } of readingsOf(path)) {
      const { state, contextTokens } = storage.measure(session);
      if (state === 'unmeasured') continue;
      const text = contextTokens ? `${formatExact(contextTokens)} tokens` : WITHOUT_SIZE.compacted;
      return { text, json: { contextTokens, state } };
    }
    return { text: WITHOUT_SIZE.unmeasured, json: { contextTokens: null, state: 'unmeasured' } };
  },
};
