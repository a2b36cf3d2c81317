// A subagent starts with nothing of its session's context, so it is given the pins.
import { pinsForSubagent } from '../../core/store/memory/subagents';
import { logInjection } from '../../core/store/sessions/log';
import { findPlace } from '../place';
import { print } from '../print';
import { runHook } from './run-hook';

runHook((call) => {
  // A fork has the whole conversation, and the pins in it.
  const additionalContext = call.payload.agent_type !== 'fork' && pinsForSubagent(findPlace(call), call.sessionId);
  if (!additionalContext) return;
  print(JSON.stringify({ hookSpecificOutput: { hookEventName: 'SubagentStart', additionalContext } }));
  logInjection(call.home, call.sessionId, 'subagent', additionalContext);
});
