import { addPin } from '../core/memory/pins';
import { causeOf } from '../core/values';
import { findPlace } from './place';

/** `/pin [--project] TEXT`, in any agent. Returns what to tell the user. */
export function pinFromCommand(call: Parameters<typeof findPlace>[0] & { sessionId: string }, args: string): string {
  const [, forProject, text = ''] = /^\s*(--project\b)?(.*)$/is.exec(args) ?? [];
  try {
    addPin(findPlace(call), { text, sessionId: forProject ? undefined : call.sessionId });
    return `Pinned for this ${forProject ? 'project' : 'session'}.`;
  } catch (error) {
    return `Not pinned. ${causeOf(error)}`;
  }
}
