// /remember. The agent writes the handoff in its reply and a hook saves it, so no tool needs permission.

import { livePath } from '../../core/rules/live/protocol';
import { asText, causeOf } from '../../core/rules/values';
import { peekState, writeState } from '../../core/store/files/state';
import { removeFile } from '../../core/store/files/write';
import { saveHandoff } from '../../core/store/memory/handoff';
import { findPlace } from '../place';
import { print } from '../print';
import type { HookCall } from './run-hook';

const requestPath = ({ home, sessionId }: HookCall): string => livePath(home, sessionId, 'remember.json');

/** Only a turn that the user began with /remember can replace the handoff. */
export function expectHandoff(call: HookCall): void {
  writeState(requestPath(call), { promptId: call.payload.prompt_id });
}

function save(call: HookCall): string {
  const reply = asText(call.payload.last_assistant_message) ?? '';
  const handoff = /<handoff>(.*)<\/handoff>/is.exec(reply)?.[1];
  if (!handoff) return 'Tidemark found no handoff in the reply, so the last one stays.';
  try {
    const { path, warnings } = saveHandoff(findPlace(call), handoff, call.at);
    return [`Tidemark saved the handoff to ${path}.`, ...warnings].join('\n');
  } catch (error) {
    return `Tidemark could not save the handoff. ${causeOf(error)}`;
  }
}

export function saveExpectedHandoff(call: HookCall): void {
  const request = peekState(requestPath(call));
  if (request && request.promptId === call.payload.prompt_id) print(JSON.stringify({ systemMessage: save(call) }));
  removeFile(requestPath(call));
}
