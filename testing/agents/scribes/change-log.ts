import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '../../../core/rules/hash';
import { chatsFolder } from '../change-log';
import { appendRow } from './file';
import { messageScribe } from './messages';

export function changeLogScribe(box, id, kind = 'main') {
  const path = join(chatsFolder(box.env), `session-${hashOf(id)}.jsonl`);
  const row = (fields) => appendRow(path, fields);
  const { add, ...scribe } = messageScribe({ save: row, dropFrom: ($rewindTo) => row({ $rewindTo }) });
  row({ $set: { sessionId: id, kind, cwd: box.project } });
  return {
    ...scribe,
    path,
    title: (title) => row({ $set: { title } }),
    compact: (summary) => add({ role: 'compaction', encrypted: hashOf(summary) }),
    subagent(tokens) {
      const subagent = changeLogScribe(box, `${id}-subagent`, 'subagent');
      subagent.prompt('Look around.');
      subagent.reply(tokens);
    },
    remove: () => rmSync(path),
  };
}
