import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startDetached } from '../../core/files/detach';
import { handoffRequestPath } from './handoff-request';
import { type HookCall, runHook } from './run-hook';
import { trackSession } from './track';

function startWorker({ home, payload }: HookCall): void {
  if (payload.hook_event_name === 'SessionEnd')
    startDetached([process.execPath, join(__dirname, 'worker.cjs'), home], process.env);
}

function saveHandoff(call: HookCall): void {
  if (call.payload.hook_event_name !== 'Stop' || !existsSync(handoffRequestPath(call))) return;
  // A bundle of its own, so that ordinary turns do not load it.
  const remember: typeof import('./remember') = require(join(__dirname, 'remember.cjs'));
  remember.saveExpectedHandoff(call);
}

runHook(trackSession, saveHandoff, startWorker);
