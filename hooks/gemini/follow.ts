// Gemini CLI tells no hook of a compaction, or that a prompt was taken back with all that a hook had added to it. So
// each hook looks at what the session's file has gained since the last.
import { messagesBackward } from '../../core/agents/gemini/ending';
import { ACKNOWLEDGEMENT, isAcknowledgement, summaryOf } from '../../core/agents/gemini/format';
import { sessionPath } from '../../core/rules/sessions/folder';
import { parseTime } from '../../core/rules/time';
import { carriedLine } from '../../core/rules/wording/compacted';
import { attempt } from '../../core/store/files/log';
import { statIfExists } from '../../core/store/files/read';
import { rowsForward } from '../../core/store/files/rows';
import { peekState, writeState } from '../../core/store/files/state';
import type { CalledSession } from '../called-session';
import { lostWords, sinceCompaction } from '../words';

/** `restoration` is what a session is given after a summary: memory, pins and the user's words. */
type Gift = 'restoration' | 'pins';

interface Seen {
  bytes: number;
  /** The user has typed /compress since the last turn. */
  isAsked?: boolean;
  /** Each is owed, or was given when the file had that size. */
  gifts: Partial<Record<Gift, 'owed' | number>>;
}

export class Follower {
  private readonly path: string;
  private readonly size: number;
  private readonly seen: Seen;

  constructor(private readonly session: CalledSession) {
    this.path = sessionPath(session.host.home, session.id, 'seen.json');
    this.size = statIfExists(session.path)?.size ?? 0;
    // What came before the first hook is none of its business.
    const { bytes = this.size, isAsked, gifts = {} } = (peekState(this.path) ?? {}) as Partial<Seen>;
    this.seen = { bytes: Math.min(bytes, this.size), isAsked, gifts };
  }

  get isRestorationOwed(): boolean {
    return this.seen.gifts.restoration === 'owed';
  }

  catchUp(): void {
    const { bytes: from, gifts } = this.seen;
    const marks = [ACKNOWLEDGEMENT, '"$rewindTo"'];
    const rows = from < this.size ? [...rowsForward(this.session.path, { from, marks })].map(({ row }) => row) : [];
    for (const [gift, at] of rows.some((row) => row.$rewindTo) ? Object.entries(gifts) : [])
      if (at !== 'owed' && this.wasTakenBack(at)) gifts[gift as Gift] = 'owed';
    if (rows.some(isAcknowledgement)) this.noteCompaction(from);
  }

  expectCompaction(isAsked: boolean): void {
    this.seen.isAsked = isAsked || undefined;
  }

  /** Gives the model what it is owed, with a prompt or a tool's result. */
  give(window?: number): void {
    const { session, seen, size } = this;
    if (this.isRestorationOwed) {
      const words = attempt(session.host.log, () => lostWords(session, sinceCompaction(session), window));
      const text = [session.start('compact').text, words].filter(Boolean).join('\n\n');
      session.tell(text, words ? `Tidemark: ${carriedLine(words)}` : undefined);
      seen.gifts = { restoration: size };
      return;
    }
    const pins = seen.gifts.pins === 'owed' ? session.allPins() : session.takeNewPins();
    session.tell(pins);
    if (pins) seen.gifts.pins = size;
  }

  save(): void {
    writeState(this.path, { ...this.seen, bytes: this.size });
  }

  /** A gift goes with the first message that is written after it. */
  private wasTakenBack(givenAt: number): boolean {
    const [carrier] = rowsForward(this.session.path, { from: givenAt, marks: ['<hook_context>'] });
    return ![...messagesBackward(this.session.path, givenAt)].some(({ row }) => row.id === carrier?.row.id);
  }

  private noteCompaction(from: number): void {
    const { session, seen } = this;
    const since = [...messagesBackward(session.path, from)];
    const index = since.findIndex(({ role }) => role === 'summary');
    const summary = since[index]?.row;
    if (!summary) return;
    const [at = session.call.at, isAutomatic] = [parseTime(summary.timestamp), !seen.isAsked];
    // It compacts before it stores the message that it is about to send.
    const next = since.slice(0, index).findLast(({ role, row }) => role === 'message' && row.type === 'user');
    const prelude = isAutomatic
      ? { isMidTask: JSON.stringify(next?.row.content)?.includes('"functionResponse"') === true }
      : undefined;
    Object.assign(seen, { isAsked: undefined, gifts: { restoration: 'owed' } });
    attempt(session.host.log, () => session.capture('compact', summaryOf(summary), at));
    session.record({ at, hasCompacted: true, isAutomatic, prelude });
  }
}
