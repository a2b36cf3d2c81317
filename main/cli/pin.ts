import { oneLine } from '../../core/rules/format';
import { placeOf } from '../../core/store/memory/files';
import { addPin, listPins, removePin } from '../../core/store/memory/pins';
import { type Command, currentPlace } from './command';
import { findSession } from './sessions';

export const pin: Command = {
  usage: '[TEXT] [--session ID] [--remove]',
  summary: 'Keep a fact through every compaction, or list the pins',
  options: { session: { type: 'string' }, remove: { type: 'boolean' } },
  takesWords: true,
  async run(invocation) {
    const { flags, words } = invocation;
    const session = flags.session ? await findSession(invocation, String(flags.session)) : undefined;
    const place = session?.project ? placeOf(invocation, session.project) : currentPlace(invocation);
    const isChange = words.length > 0 || flags.remove;
    if (isChange) (flags.remove ? removePin : addPin)(place, { text: words.join(' '), sessionId: session?.id });

    const pins = listPins(place);
    const lines = pins.map(({ text, sessionId }) => `${sessionId?.slice(0, 8) ?? 'project '}  ${oneLine(text, 1000)}`);
    const done = flags.remove ? 'Removed.' : `Pinned for ${session ? 'that session' : place.project.name}.`;
    return {
      text: isChange ? done : lines.join('\n') || 'Nothing is pinned.',
      json: { pins: pins.map(({ text, sessionId = null }) => ({ text, sessionId })) },
    };
  },
};
