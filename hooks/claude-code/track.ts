// Keeps a session's record true as its events arrive.
import { join } from 'node:path';
import { claudeCodeFormat } from '../../core/agents/claude-code/format';
import { sizesOf } from '../../core/agents/jsonl/measure';
import { oneLine } from '../../core/rules/format';
import type { Observation } from '../../core/rules/sessions/record';
import { asCount, asList, asObject, asText, type Json } from '../../core/rules/values';
import { startDetached } from '../../core/store/files/detach';
import { processStart } from '../../core/store/files/process';
import { statIfExists } from '../../core/store/files/read';
import { recordObservation } from '../record';
import { type AwaitedReply, awaitedReply, hasLanded } from './reply';
import type { HookCall } from './run-hook';

type Meaning = Pick<Observation, 'activity' | 'hasCompacted' | 'hasBackgroundTask'> & { measures?: boolean };

function hasRunningTask(payload: Json): boolean {
  return asList(payload.background_tasks).some(
    (task) => !/^(completed|failed|killed|stopped)$/.test(String(asObject(task).status)),
  );
}

function meaningOf(payload: Json): Meaning | undefined {
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return payload.source === 'compact' ? {} : { activity: 'idle', hasBackgroundTask: false, measures: true };
    case 'UserPromptSubmit':
      // /pin is answered by a hook, and starts no turn.
      return /^\/(tidemark:)?pin\b/.test(String(payload.prompt)) ? {} : { activity: 'working' };
    case 'Notification':
      return /^(permission_prompt|elicitation_dialog)$/.test(String(payload.notification_type))
        ? { activity: 'waiting' }
        : undefined;
    case 'Stop':
    case 'StopFailure':
    case 'Interrupt':
      return {
        activity: 'idle',
        hasBackgroundTask: 'background_tasks' in payload ? hasRunningTask(payload) : undefined,
        measures: true,
      };
    case 'PreCompact':
      return { activity: 'compacting' };
    case 'PostCompact':
      return { activity: payload.trigger === 'auto' ? 'working' : 'idle', hasCompacted: true };
    case 'SessionEnd':
      return { activity: 'ended', measures: true };
    default:
      return undefined;
  }
}

function followUp({ home }: HookCall, awaited: AwaitedReply): void {
  const command = [process.execPath, join(__dirname, 'follow-up.cjs'), home, JSON.stringify(awaited)];
  startDetached(command, process.env);
}

export function trackSession(call: HookCall): void {
  const { payload, transcriptPath } = call;
  const meaning = meaningOf(payload);
  if (!meaning) return;
  const { measures, ...change } = meaning;
  const awaited = payload.hook_event_name === 'Stop' ? awaitedReply(call) : undefined;
  const isEarly = awaited && !hasLanded(awaited);
  const canMeasure = measures && transcriptPath && statIfExists(transcriptPath)?.isFile();
  const pid = asCount(Number(process.env.CLAUDE_PID));
  const title = asText(payload.session_title);

  recordObservation(call.home, call.log, call.sessionId, {
    ...change,
    at: call.at,
    agent: 'claude-code',
    ...(canMeasure ? sizesOf(transcriptPath, claudeCodeFormat) : {}),
    transcriptPath,
    cwd: call.cwd,
    title: title && oneLine(title),
    window: asCount(asObject(payload.context_window).context_window_size),
    pid,
    pidStart: pid ? processStart(pid) : undefined,
    isHeadless: call.isHeadless,
  });
  if (isEarly) followUp(call, awaited);
}
