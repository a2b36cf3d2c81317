// Plays Gemini CLI for the demo: it writes a session's file, and runs the real hooks.
import { randomUUID } from 'node:crypto';
import { basename, join } from 'node:path';
import { localDate, MINUTE, toIso } from '../../rules/time';
import type { Json } from '../../rules/values';
import { writeAtomic } from '../../store/files/write';
import { appendRow, firstSteps, type PlayedSample, runHook, type SampleScript, type Stage } from '../common/sample';
import { geminiFolder } from './folders';

export function playSample(script: SampleScript, stage: Stage): PlayedSample {
  const [id, steps] = [randomUUID(), firstSteps(script)];
  let time = Date.now() - (steps.length + 1) * MINUTE;
  const folder = join(geminiFolder(stage.env), 'tmp', basename(stage.cwd));
  const path = join(folder, 'chats', `session-${localDate(time)}T00-00-${id.slice(0, 8)}.jsonl`);
  const message = (type: string, content: unknown, fields: Json = {}): void =>
    appendRow(path, { id: randomUUID(), timestamp: toIso(time), type, content, ...fields });
  const sized = (input: number): Json => ({ tokens: { input, output: 50, cached: 0 }, model: 'gemini-2.5-pro' });

  writeAtomic(join(folder, '.project_root'), stage.cwd);
  appendRow(path, { sessionId: id, projectHash: 'sample', kind: 'main' });
  for (const { prompt, file, output, reply, before, after } of steps) {
    time += MINUTE;
    if (prompt) message('user', [{ text: prompt }]);
    const call = { id: randomUUID(), name: 'read_file' };
    message('gemini', '', { ...sized(before), toolCalls: [{ ...call, args: { file_path: file }, status: 'success' }] });
    message('user', [{ functionResponse: { ...call, response: { output } } }]);
    message('gemini', reply, sized(after));
  }
  appendRow(path, { $set: { summary: script.title } });
  const events = script.activity === 'working' ? ['SessionStart', 'BeforeAgent'] : ['SessionStart'];
  for (const hook_event_name of events) runHook(stage, 'gemini/hook.cjs', { id, path }, { hook_event_name });
  return { id };
}
