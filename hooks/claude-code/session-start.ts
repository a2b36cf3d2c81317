import { CLAUDE_CODE } from '../../core/agents/claude-code/profile';
import { asStartSource } from '../../core/rules/memory/sections';
import { asText } from '../../core/rules/values';
import { pinsDidNotFollow } from '../../core/rules/wording/memory';
import { attempt } from '../../core/store/files/log';
import { takeCleared } from '../../core/store/memory/cleared';
import { type Preview, previewStart, recordStart } from '../../core/store/memory/start';
import { logInjection } from '../../core/store/sessions/log';
import { findPlace } from '../place';
import { print } from '../print';
import { clientPid, type HookCall, runHook } from './run-hook';

/** Plain text goes to the model alone. */
function outputOf({ text, pinsLeft }: Preview): string {
  if (pinsLeft.length === 0) return text;
  return JSON.stringify({
    systemMessage: pinsDidNotFollow(pinsLeft, '/pin'),
    hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: text },
  });
}

function injectMemory(call: HookCall): void {
  const { home, log, sessionId, at, payload, isHeadless } = call;
  const place = findPlace(call, asText(payload.cwd));
  const source = asStartSource(payload.source);
  const cleared = source === 'clear' ? attempt(log, () => takeCleared(home, clientPid(), sessionId, at)) : undefined;
  const preview = previewStart(place, source, sessionId, { cleared });
  print(outputOf(preview));
  // A subagent that has compacted is given the pins too, but the session has not started again.
  if (payload.agent_id) {
    logInjection(home, sessionId, 'subagent', preview.text);
    return;
  }
  recordStart(
    place,
    { sessionId, source, at, isInteractive: !isHeadless, isCut: preview.text.length > CLAUDE_CODE.injectionCap },
    preview,
  );
}

runHook(injectMemory);
