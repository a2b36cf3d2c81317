import { CLAUDE_CODE } from '../../core/agents/claude-code/profile';
import { START_SOURCES } from '../../core/rules/memory/sections';
import { previewStart, recordStart } from '../../core/store/memory/start';
import { findPlace } from '../place';
import { print } from '../print';
import { type HookCall, runHook } from './run-hook';

function injectMemory(call: HookCall): void {
  const { sessionId, at, payload, isHeadless } = call;
  const place = findPlace(call);
  const source = START_SOURCES.find((known) => known === payload.source) ?? 'startup';
  const preview = previewStart(place, source, sessionId);
  print(preview.text);
  // A subagent that has compacted is given the pins too, but the session has not started again.
  if (payload.agent_id) return;
  recordStart(
    place,
    { sessionId, source, at, isInteractive: !isHeadless, isCut: preview.text.length > CLAUDE_CODE.injectionCap },
    preview,
  );
}

runHook(injectMemory);
