import { type Observation, observe } from '../core/rules/sessions/record';
import type { Log } from '../core/store/files/log';
import { updateSidecar } from '../core/store/sessions/sidecar';

export function recordObservation(home: string, log: Log, sessionId: string, observation: Observation): void {
  updateSidecar(
    home,
    sessionId,
    (record) => observe(record, observation),
    (message) => log('WARNING', message),
  );
}
