// What a session's log says was done, each thing once. Any program may have written to the file.
import { compactionsIn, INJECTIONS, type LoggedCompaction, type SessionEvent } from '../sessions/events';
import { SECOND } from '../time';
import { asAmount, asCount } from '../values';
import { isWithin, type Span } from './calendar';

type Logged<Name> = Extract<SessionEvent, { event: Name }>;

export interface Deeds {
  compactions: LoggedCompaction[];
  injections: Logged<'injected'>[];
  drafts: Logged<'drafted'>[];
}

/** A plugin that is loaded twice runs two hooks for one compaction, which start together, with no reply between. */
const SAME_HOOK = SECOND;

function soundCompactions(log: readonly SessionEvent[]): LoggedCompaction[] {
  let last: Logged<'compacted'> | undefined;
  let repliedAt = 0;
  const once = log.filter((entry) => {
    if (entry.event === 'measured') repliedAt = entry.at;
    if (entry.event !== 'compacted') return true;
    const isRepeat =
      last?.method === entry.method &&
      Math.abs(entry.at - last.at) < SAME_HOOK &&
      !(last.at < repliedAt && repliedAt <= entry.at);
    last = entry;
    return !isRepeat;
  });
  return compactionsIn(once)
    .filter(({ method }) => method === 'summary' || method === 'trim')
    .map((each) => ({ ...each, before: asCount(each.before), after: asCount(each.after) }));
}

export function deedsIn(log: readonly SessionEvent[]): Deeds {
  const injections = new Map<unknown, Logged<'injected'>>();
  const drafts = new Map<unknown, Logged<'drafted'>>();
  for (const entry of log) {
    if (entry.event === 'injected' && INJECTIONS.includes(entry.kind) && asCount(entry.bytes)) {
      const key = entry.key ? `${entry.kind} ${entry.key}` : entry;
      if (!injections.has(key)) injections.set(key, entry);
    }
    if (entry.event !== 'drafted') continue;
    // A call that used no tokens never reached a model.
    if (entry.tokens === 0) drafts.delete(entry.key);
    else drafts.set(entry.key, { ...entry, tokens: asCount(entry.tokens), costUsd: asAmount(entry.costUsd) });
  }
  return { compactions: soundCompactions(log), injections: [...injections.values()], drafts: [...drafts.values()] };
}

export const during = <Item extends { at: number }>(span: Span, items: readonly Item[]): Item[] =>
  items.filter(({ at }) => isWithin(span, at));
