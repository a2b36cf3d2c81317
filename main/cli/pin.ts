import { INJECTION_CAP } from '../../core/agents/profiles';
import { oneLine } from '../../core/rules/format';
import { addPin, listPins, removePin } from '../../core/store/memory/pins';
import { placeOf } from '../../core/store/projects/projects';
import { type Command, currentPlace } from './command';
import { findSession } from './sessions';

export const pin: Command = {
  takes: '[TEXT]',
  summary: 'Pin a rule or a fact, or list or remove pins',
  flags: { session: { value: 'SESSION', help: 'Pin for one session' }, remove: { help: 'Unpin' } },
  examples: { pin: 'List the pins' },
  async run(invocation) {
    const { flags, words } = invocation;
    const session = flags.session ? await findSession(invocation, String(flags.session)) : undefined;
    const place = session?.project ? placeOf(invocation, session.project) : currentPlace(invocation);
    const isChange = words.length > 0 || flags.remove;
    const typed = { text: words.join(' '), sessionId: session?.id };
    if (flags.remove) removePin(place, typed, invocation.clock());
    else if (isChange) addPin(place, typed, invocation.clock(), INJECTION_CAP);

    const pins = listPins(place);
    const lines = pins.map(({ text, sessionId }) => `${sessionId?.slice(0, 8) ?? 'project '}  ${oneLine(text, 1000)}`);
    const done = flags.remove ? 'Removed.' : `Pinned for ${session ? 'that session' : place.project.name}.`;
    return {
      text: isChange ? done : lines.join('\n') || 'Nothing is pinned.',
      json: { pins: pins.map(({ text, sessionId = null }) => ({ text, sessionId })) },
    };
  },
};
