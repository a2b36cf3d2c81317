import { randomUUID } from 'node:crypto';

/** The part of a scribe that the stand-ins share. `save` adds a message, or replaces the one with its id. */
export function messageScribe({ save, dropFrom }) {
  const written = [];
  const add = (fields) => {
    written.push({ id: randomUUID(), at: Date.now(), ...fields });
    save(written.at(-1));
  };
  const last = (role) => written.findLastIndex((message) => message.role === role);
  const amend = (tokens, text) => save({ ...written[last('agent')], tokens, text });
  return {
    add,
    amend,
    prompt: (text) => add({ role: 'user', text }),
    // A reply is stored as it begins, and gets its words and size when it is complete.
    reply(tokens, text = 'Done.') {
      add({ role: 'agent' });
      amend(tokens, text);
    },
    edit: (tokens, edits) => add({ role: 'agent', tokens, edits }),
    rewind: () => dropFrom(written.splice(last('user'))[0].id),
  };
}
