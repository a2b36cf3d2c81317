import { join } from 'node:path';
import { newPinsNotice } from '../../core/rules/for-model/pins';
import { takeNewPins } from '../../core/store/sessions/live';
import { logInjection } from '../../core/store/sessions/log';
import { print } from '../print';
import { type HookCall, runHook } from './run-hook';
import { restateSize, trackSession } from './track';

/** A session that loaded the plugin of 0.1.0 still sends Stop here, and its /remember brings no hook of its own. */
function saveHandoff(call: HookCall): void {
  if (call.payload.hook_event_name !== 'Stop') return;
  // A bundle of its own, so that other events do not load it.
  const remember: typeof import('./remember') = require(join(__dirname, 'remember.cjs'));
  remember.saveExpectedHandoff(call);
}

/** The plugin module delivers new pins with the prompt. On a client without modules they are left for this hook. */
function deliverPins({ home, sessionId, payload }: HookCall): void {
  if (payload.hook_event_name !== 'UserPromptSubmit' || String(payload.prompt).startsWith('/')) return;
  const additionalContext = newPinsNotice(takeNewPins(home, sessionId));
  if (additionalContext)
    print(JSON.stringify({ hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext } }));
  logInjection(home, sessionId, 'pins', additionalContext);
}

/** The plugin module cannot add to a file, so it tells of the pins that it has delivered. */
function logPins({ home, sessionId, payload }: HookCall): void {
  if (payload.hook_event_name === 'PinsGiven') logInjection(home, sessionId, 'pins', String(payload.text ?? ''));
}

runHook(trackSession, restateSize, saveHandoff, deliverPins, logPins);
