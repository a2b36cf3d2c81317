import type { Log } from '../core/files/log';
import { type Observation, observe } from '../core/sessions/record';
import { updateSidecar } from '../core/sessions/sidecar';

export function recordObservation(home: string, log: Log, sessionId: string, observation: Observation): void {
  updateSidecar(
    home,
    sessionId,
    (record) => observe(record, observation),
    (message) => log('WARNING', message),
  );
}
