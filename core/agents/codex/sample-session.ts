// Plays Codex for the demo: it writes a rollout, and runs the real hooks.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { localDate, MINUTE, toIso } from '../../rules/time';
import type { Json } from '../../rules/values';
import { appendRow, firstSteps, type PlayedSample, runHook, type SampleScript, type Stage } from '../common/sample';
import { codexHome, titlesPath } from './folders';

const WINDOW = 258_400;

export function playSample(script: SampleScript, stage: Stage): PlayedSample {
  const [id, root, steps] = [randomUUID(), codexHome(stage.env), firstSteps(script)];
  let [time, total] = [Date.now() - (steps.length + 1) * MINUTE, 0];
  const day = localDate(time);
  const path = join(root, 'sessions', ...day.split('-'), `rollout-${day}T00-00-00-${id}.jsonl`);
  const row = (type: string, payload: Json): void => appendRow(path, { timestamp: toIso(time), type, payload });
  const item = (fields: Json): void =>
    row('event_msg', { type: 'item_completed', item: { id: randomUUID(), ...fields } });
  const count = (tokens: number): void => {
    total += tokens;
    const last_token_usage = { input_tokens: tokens - 50, output_tokens: 50, total_tokens: tokens };
    const info = { total_token_usage: { total_tokens: total }, last_token_usage, model_context_window: WINDOW };
    row('event_msg', { type: 'token_count', info });
  };

  row('session_meta', { id, cwd: stage.cwd, git: { branch: script.branch } });
  for (const [index, { prompt, file, output, reply, before, after }] of steps.entries()) {
    time += MINUTE;
    if (prompt) row('event_msg', { type: 'task_started', model_context_window: WINDOW });
    if (prompt) item({ type: 'UserMessage', content: [{ type: 'text', text: prompt }] });
    item({ type: 'CommandExecution', command: [`cat ${file}`], aggregated_output: output, status: 'completed' });
    count(before);
    item({ type: 'AgentMessage', content: [{ type: 'Text', text: reply }] });
    count(after);
    if (steps[index + 1]?.prompt ?? index === steps.length - 1) row('event_msg', { type: 'task_complete' });
  }
  appendRow(titlesPath(root), { id, thread_name: script.title });
  for (const hook_event_name of ['SessionStart', 'Stop'])
    runHook(stage, 'codex/hook.cjs', { id, path }, { hook_event_name });
  return { id };
}
