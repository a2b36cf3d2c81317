import { formatExact } from '../../core/rules/format';
import { sessionLabel } from '../../core/rules/sessions/session';
import { requestCompaction } from '../../core/store/sessions/request';
import type { Command } from './command';
import { misuse } from './command';
import { findSession } from './sessions';

export const compact: Command = {
  usage: 'ID',
  summary: 'Compact an open session between turns',
  takesWords: true,
  async run(invocation) {
    const [id, ...rest] = invocation.words;
    if (!id || rest.length > 0) throw misuse('Name one session. "tidemark status" shows the start of each id.');
    const session = await findSession(invocation, id);
    await requestCompaction(invocation.home, session, 'user');
    const tokensBefore = session.contextTokens ?? 0;
    return {
      text: `Compacted “${sessionLabel(session)}”, from ${formatExact(tokensBefore)} tokens.`,
      json: { id: session.id, tokensBefore },
    };
  },
};
