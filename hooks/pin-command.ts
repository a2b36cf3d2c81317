// The pin command, in any agent.
import { INJECTION_CAP } from '../core/agents/profiles';
import { causeOf, stackOf } from '../core/rules/failures/failed';
import { oneLine } from '../core/rules/format';
import { findPin } from '../core/rules/memory/pin';
import { type PinRequest, parsePinRequest } from '../core/rules/memory/pin-request';
import { explainPinned, explainUnpinned, listOfPins, pinHelp } from '../core/rules/wording/pins';
import { addPin, listPins, removePin } from '../core/store/memory/pins';
import { findPlace } from './place';

type Call = Parameters<typeof findPlace>[0] & { sessionId: string };

const FAILED: Partial<Record<PinRequest['action'], string>> = { add: 'Not pinned. ', remove: 'Nothing was unpinned. ' };

function answer(call: Call, name: string, request: PinRequest): string {
  const { sessionId } = call;
  switch (request.action) {
    case 'help':
      return pinHelp(name);
    case 'mistyped':
      return `Nothing was changed: ${name} has no flag ${oneLine(request.flag)}.\n${pinHelp(name)}`;
    case 'list': {
      const pins = listPins(findPlace(call), sessionId);
      const hint = pins.length > 0 ? `${name} --remove NUMBER unpins one, and ${name} --help explains.` : pinHelp(name);
      return `${listOfPins(pins, sessionId)}\n${hint}`;
    }
    case 'remove': {
      const place = findPlace(call);
      const pin = findPin(listPins(place, sessionId), request.text, (each) => !request.isForProject || !each.sessionId);
      removePin(place, pin, Date.now());
      return explainUnpinned(pin);
    }
    case 'add': {
      const pin = { text: request.text, sessionId: request.isForProject ? undefined : sessionId };
      const isNew = addPin(findPlace(call), pin, Date.now(), INJECTION_CAP);
      return explainPinned(pin, request.isForProject ? 'this project' : 'this session', isNew);
    }
  }
}

/** `name` is what the user types. Returns what to tell them. */
export function pinFromCommand(call: Call, name: string, args: string): string {
  const request = parsePinRequest(args);
  try {
    return answer(call, name, request);
  } catch (error) {
    if (stackOf(error)) call.log.caught(error);
    return (FAILED[request.action] ?? '') + causeOf(error);
  }
}
