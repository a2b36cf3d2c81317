import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { appendRow, fileScribe } from './file';

function startFile(path, id, cwd) {
  const row = (fields) =>
    appendRow(path, { id: randomUUID().slice(0, 8), timestamp: new Date().toISOString(), ...fields });
  const message = (role, content, fields = {}) => row({ type: 'message', message: { role, content, ...fields } });
  const answer = (tokens, block) =>
    message('assistant', [block], { usage: { input: 1, cacheRead: tokens - 1, cacheWrite: 0, output: 50 } });
  row({ type: 'session', id, cwd });
  return {
    ...fileScribe(path, (text) => message('user', [{ type: 'text', text }])),
    reply: (tokens, text = 'Done.') => answer(tokens, { type: 'text', text }),
    edit(tokens, file) {
      const toolCallId = randomUUID();
      answer(tokens, { type: 'toolCall', id: toolCallId, name: 'edit', arguments: { path: file } });
      message('toolResult', [{ type: 'text', text: 'ok' }], { toolCallId });
    },
    title: (title) => row({ type: 'title_change', title, source: 'auto' }),
    compact: (summary) => row({ type: 'compaction', summary }),
  };
}

export function ompScribe(box, id) {
  const stem = join(box.user, '.omp', 'agent', 'sessions', '-shop-api', `2026-01-02T03-04-05-678Z_${id}`);
  return {
    ...startFile(`${stem}.jsonl`, id, box.project),
    subagent(tokens) {
      const subagent = startFile(join(stem, '0-Explore.jsonl'), `${id}-subagent`, box.project);
      subagent.prompt('Look around.');
      subagent.reply(tokens);
    },
  };
}
