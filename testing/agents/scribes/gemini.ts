import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { appendRow } from './file';

/** Besides a scribe's usual means, it can write any `row` or `message`, and a compaction can keep some texts. */
export function geminiScribe(box, id, parent = undefined) {
  const folder = join(box.user, '.gemini', 'tmp', 'shop-api');
  const name = parent ? join(parent, `${id}.jsonl`) : `session-2026-01-02T03-04-${id.slice(0, 8)}.jsonl`;
  const path = join(folder, 'chats', name);
  const written = [];
  const row = (fields) => appendRow(path, fields);
  const rebuilt = (type, content, fields) => {
    written.push({ id: randomUUID(), timestamp: new Date().toISOString(), type, content, ...fields });
    row(written.at(-1));
    return written.at(-1);
  };
  const message = (...given) => {
    const made = rebuilt(...given);
    row({ $set: { lastUpdated: made.timestamp } });
    return made;
  };
  const sized = (input) => ({ tokens: { input, output: 50, cached: 0 }, model: 'gemini-2.5-pro' });
  const prompts = [];

  box.write(join(folder, '.project_root'), box.project);
  row({ sessionId: id, projectHash: 'f00d', kind: parent ? 'subagent' : 'main' });
  message('user', [{ text: '<session_context>\nThis is the Gemini CLI.\n</session_context>' }]);
  return {
    path,
    row,
    message,
    prompt: (text) => prompts.push(message('user', [{ text }]).id),
    reply: (tokens, text = 'Done.') => message('gemini', text, sized(tokens)),
    amend: (tokens, content) =>
      row({ ...written.findLast(({ type }) => type === 'gemini'), content, ...sized(tokens) }),
    edit(tokens, file, whileRunning = () => {}) {
      const reply = message('gemini', '', sized(tokens));
      const call = { id: randomUUID(), name: 'replace', args: { file_path: file } };
      const result = [{ functionResponse: { id: call.id, name: call.name, response: { output: 'ok' } } }];
      row({ ...reply, toolCalls: [{ ...call, status: 'scheduled' }] });
      whileRunning();
      row({ ...reply, toolCalls: [{ ...call, status: 'success', result }] });
      message('user', result);
    },
    title: (summary) => row({ $set: { summary } }),
    compact(summary, kept = [], halfway = () => {}) {
      const removeIds = written.map((each) => each.id);
      row({ $set: { sessionId: id } });
      rebuilt('user', [{ text: `<state_snapshot>${summary}</state_snapshot>` }]);
      halfway();
      rebuilt('gemini', [{ text: 'Got it. Thanks for the additional context!' }]);
      for (const text of kept) rebuilt('user', [{ text }]);
      row({ $patch: { removeIds } });
      message('info', '');
    },
    subagent: (tokens) => geminiScribe(box, `${id}-subagent`, id).reply(tokens),
    rewind: () => row({ $rewindTo: prompts.pop() }),
    remove: () => rmSync(path),
  };
}
