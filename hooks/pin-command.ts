import { causeOf } from '../core/rules/values';
import { addPin } from '../core/store/memory/pins';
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
