// What came of a session that is being cleared, read from its end while the user waits.

import type { Source } from '../../agents/common/agent';
import type { SessionRef } from '../../agents/common/storage';
import { Ending, namesOf, TURNS_LOOKED_AT } from '../../rules/capture/ending';
import { clearedWork } from '../../rules/for-model/cleared';
import { handoffIn } from '../../rules/memory/handoffs';
import { refOf } from '../../rules/recall/pieces';
import { type Entry, type Row, uncopied } from '../../rules/sessions/entry';
import { attempt, type Log } from '../../store/files/log';
import type { Cleared } from '../../store/memory/cleared';
import { loadRedactor } from '../../store/settings/redactor';

const MOST_ROWS = 600;
/** Only the start of a message is shown, and a paste may be huge. */
const READ_LENGTH = 60_000;

type Spoken = Extract<Entry, { kind: 'prompt' | 'reply' | 'summary' }>;

/** The last few turns, or those since the last summary and that summary. Oldest first. */
function lastWords(rows: Iterable<Row>): Spoken[] {
  const found: Spoken[] = [];
  let [count, turns] = [0, 0];
  for (const { entries } of rows) {
    for (const entry of entries.map(uncopied).reverse()) {
      if (entry.kind !== 'prompt' && entry.kind !== 'reply' && entry.kind !== 'summary') continue;
      found.unshift(entry);
      if (entry.kind === 'summary' || (entry.kind === 'prompt' && ++turns === TURNS_LOOKED_AT)) return found;
    }
    if (++count === MOST_ROWS) break;
  }
  return found;
}

function workOf(home: string, { storage }: Source, session: SessionRef): string | undefined {
  const overview = storage.overview(session);
  if (!overview || !storage.newestFirst) return undefined;
  const redact = loadRedactor(home);
  const [words, ending] = [lastWords(storage.newestFirst(session)), new Ending()];
  for (const entry of words) ending.add({ ...entry, text: redact(entry.text?.slice(0, READ_LENGTH) ?? '') });
  const last = words.findLast(({ kind, text }) => kind !== 'prompt' && text?.trim() && !handoffIn(text));
  const account = ending.account(
    namesOf(overview, redact),
    last?.kind === 'summary' ? redact(last.text ?? '') : undefined,
  );
  // Its record may not be written yet, and the conversation is.
  return words.length > 0 ? clearedWork(account, last?.text && refOf(last.text)) : undefined;
}

export const clearedOf = (
  { home, log }: { home: string; log: Log },
  source: Source,
  { id, path }: { id: string; path?: string },
  at: number,
): Cleared => ({ sessionId: id, at, work: path && attempt(log, () => workOf(home, source, { id, path })) });
