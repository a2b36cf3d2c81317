import { existsSync } from 'node:fs';
import { join } from 'node:path';

import { handoffRequestPath } from './handoff-request';
import { type HookCall, runHook } from './run-hook';
import { trackSession } from './track';

function saveHandoff(call: HookCall): void {
  if (call.payload.hook_event_name !== 'Stop' || !existsSync(handoffRequestPath(call))) return;
  // A bundle of its own, so that ordinary turns do not load it.
  const remember: typeof import('./remember') = require(join(__dirname, 'remember.cjs'));
  remember.saveExpectedHandoff(call);
}

runHook(trackSession, saveHandoff);
