// The user's words after a summary. They are kept in a row that OMP gives to no model, and put into each request, so
// no summariser reads them and no kept tail holds an earlier set.
import { isFreshStart, wordsLostAt } from '../../core/agents/omp/branch';
import { CARRIED_ROW, carriedIn, contextTokens } from '../../core/agents/omp/format';
import type { Json } from '../../core/rules/values';
import { carriedLine } from '../../core/rules/wording/compacted';
import { carry } from '../../core/rules/words/carry';
import { wordsBudget } from '../words';
import type { OmpApi } from './api';
import type { OmpSession } from './session';

/** What is carried over the latest compaction. It is settled once, and stored in the session. */
export function carriedWords(api: OmpApi, session: OmpSession): string | undefined {
  const { sessionManager, model } = session.context;
  const { row: compaction, since } = session.rowsBackTo(isFreshStart);
  if (compaction.type !== 'compaction') return undefined;
  const stored = since.map(carriedIn).find(Boolean);
  // Once the model has replied, a new message this far up would cost the session its prompt cache.
  if (stored || since.some(({ message }) => contextTokens(message))) return stored;

  const bytes = wordsBudget(session.host.home, model?.contextWindow);
  const branch = sessionManager.getBranch();
  const text = carry(wordsLostAt(branch, branch.length - since.length - 1), { bytes });
  if (!text) return undefined;
  api.appendEntry(CARRIED_ROW, { text });
  session.pendingLine = carriedLine(text);
  return session.injecting('words', text);
}

/** A provider's own compaction may bind the kept messages to its summary, so nothing may come between them. */
function placeAfter(messages: readonly Json[], summary: number, compactedAt: number): number {
  if (!messages[summary]?.providerPayload) return summary + 1;
  const later = messages.findIndex(({ timestamp }, index) => index > summary && Number(timestamp) > compactedAt);
  return later < 0 ? messages.length : later;
}

/** A request's messages, with the words in the same place each time. */
export function withWords(api: OmpApi, session: OmpSession, messages: Json[]): Json[] {
  const summary = messages.findIndex(({ role }) => role === 'compactionSummary');
  const text = summary >= 0 && carriedWords(api, session);
  if (!text) return messages;
  const timestamp = Date.parse(String(session.rowsBackTo(isFreshStart).row.timestamp));
  // As a user's message, because OMP hides secrets in those and not in an extension's.
  const message = { role: 'user', content: [{ type: 'text', text }], attribution: 'agent', synthetic: true, timestamp };
  return messages.toSpliced(placeAfter(messages, summary, timestamp), 0, message);
}
