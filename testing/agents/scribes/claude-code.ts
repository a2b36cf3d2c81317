import { dirname, join } from 'node:path';
import { TranscriptBuilder } from '../../../core/agents/claude-code/transcript-builder';
import { fileScribe } from './file';

export function claudeCodeScribe(box, id) {
  const transcript = box.transcript(id);
  return {
    ...fileScribe(transcript.path, (text) => transcript.prompt(text)),
    reply: (tokens, text) => transcript.reply(tokens, text),
    edit: (tokens, file) => transcript.toolUse(tokens, 'Edit', { file_path: file }),
    title: (text) => transcript.title(text),
    compact: (summary) => transcript.compact(summary),
    subagent(tokens) {
      // Each of the places in which a version of the client has put them.
      const files = [`${id}.jsonl`, 'agent-1.jsonl', join(id, 'subagents', 'agent-2.jsonl')];
      for (const file of files)
        new TranscriptBuilder(join(dirname(transcript.path), file), transcript.place)
          .prompt('Look around.', { isSidechain: true })
          .reply(tokens, 'Looked.', { isSidechain: true });
    },
  };
}
