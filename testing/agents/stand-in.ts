import { hashOf } from '../../core/rules/hash';

/** An agent that is only its storage: it has no installer and no model to ask. */
export const standIn = (id, abilities, storage) => ({
  profile: {
    id,
    label: id,
    accountName: id,
    trims: false,
    commands: { compact: '/compact' },
    settings: [],
    ...abilities,
  },
  storage,
  isFound: () => true,
  account: { harmless: /^$/, overriding: /^$/ },
  autoCompactPoint: (window) => window / 2,
});

/** Both stand-ins store the same messages, so that they differ only in how they keep them. */
export function entriesOf({ id, at, role, text = '', tokens, edits, summary }) {
  // Messages are rewritten under the same id, and a row's id must change when its words do.
  const context = { rowId: `${id} ${hashOf(`${text} ${edits}`)}`, at };
  if (role === 'user') return [{ ...context, kind: 'prompt', text }];
  if (role === 'compaction')
    return [
      { ...context, kind: 'boundary', keptRowIds: [] },
      { ...context, kind: 'summary', text: summary },
    ];
  const calls = edits ? [{ id, name: 'edit', target: edits, editsFile: true, inputLength: edits.length }] : [];
  return [
    { ...context, kind: 'reply', replyId: id, tokens, text, calls },
    ...calls.map(() => ({ ...context, kind: 'tool-result', callId: id, length: 2, text: 'ok' })),
  ];
}

/** From the last message that settles the size. */
export function measurementOf(message) {
  if (!message) return { state: 'unmeasured', contextTokens: null };
  return { state: message.tokens ? 'measured' : 'compacted', contextTokens: message.tokens ?? null, at: message.at };
}
