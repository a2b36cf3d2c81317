import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { livePath } from '../../core/rules/live/protocol';
import { pathIn } from '../../core/store/files/home';
import { makeFolder } from '../../core/store/files/write';
import { takeFile } from '../../core/store/sessions/live';
import { print } from '../print';
import { type HookCall, runHook } from './run-hook';
import { trackSession } from './track';

function saveHandoff(call: HookCall): void {
  if (call.payload.hook_event_name !== 'Stop' || !existsSync(livePath(call.home, call.sessionId, 'remember.json')))
    return;
  // A bundle of its own, so that ordinary turns do not load it.
  const remember: typeof import('./remember') = require(join(__dirname, 'remember.cjs'));
  remember.saveExpectedHandoff(call);
}

/** The plugin module delivers new pins with the prompt. On a client without modules they are left for this hook. */
function deliverPins({ home, sessionId, payload }: HookCall): void {
  if (payload.hook_event_name !== 'UserPromptSubmit' || String(payload.prompt).startsWith('/')) return;
  const additionalContext = takeFile(livePath(home, sessionId, 'pins.txt'));
  if (additionalContext)
    print(JSON.stringify({ hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext } }));
}

runHook(trackSession, saveHandoff, deliverPins, ({ home }) => makeFolder(pathIn(home, 'live')));
