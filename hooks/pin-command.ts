import { INJECTION_CAP } from '../core/agents/profiles';
import { causeOf, stackOf } from '../core/rules/failures/failed';
import { addPin } from '../core/store/memory/pins';
import { findPlace } from './place';

/** `/pin [--project] TEXT`, in any agent. Returns what to tell the user. */
export function pinFromCommand(call: Parameters<typeof findPlace>[0] & { sessionId: string }, args: string): string {
  const [, forProject, text = ''] = /^\s*(--project\b)?(.*)$/is.exec(args) ?? [];
  try {
    addPin(findPlace(call), { text, sessionId: forProject ? undefined : call.sessionId }, Date.now(), INJECTION_CAP);
    return `Pinned for this ${forProject ? 'project' : 'session'}.`;
  } catch (error) {
    if (stackOf(error)) call.log.caught(error);
    return `Not pinned. ${causeOf(error)}`;
  }
}
