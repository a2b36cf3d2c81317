import { oneLine } from '../format';
import { ReceiptLedger } from '../receipts/ledger';
import type { Entry, Row } from '../sessions/entry';
import { Blame } from './blame';
import type { Point } from './view';

/** A session's history, built one row at a time, so that it can go on when the transcript grows. */
export class HistoryBuilder {
  readonly points: Point[] = [];
  readonly ledger = new ReceiptLedger();
  private turn = 0;
  private cwd = '';
  private lastReplyId?: string;
  /** How many points came before the last compaction. */
  private compactedAt = 0;
  private readonly openCalls = new Map<string, string>();
  private readonly blame = new Blame();

  add(row: Row): void {
    this.ledger.add(row, { position: this.points.length, tokens: this.lastPoint?.tokens });
    for (const entry of row.entries) this.addEntry(entry);
  }

  /** Since the last compaction. */
  private get lastPoint(): Point | undefined {
    return this.points.length > this.compactedAt ? this.points.at(-1) : undefined;
  }

  private addEntry(entry: Entry): void {
    this.cwd ||= entry.cwd ?? '';
    if (entry.kind === 'prompt') this.addPrompt(entry);
    if (entry.kind === 'reply') this.addReply(entry);
    if (entry.kind === 'boundary') this.compactedAt = this.points.length;
    if (entry.kind === 'carried') this.blame.add(entry.text.length, { kind: 'attachment' });
    if (entry.kind === 'input') this.blame.add(entry.length, { kind: entry.source });
    if (entry.kind === 'tool-result') {
      this.blame.add(entry.length, { kind: 'tool', text: this.openCalls.get(entry.callId) });
      this.openCalls.delete(entry.callId);
    }
  }

  private inProject(path: string): string {
    return this.cwd && path.startsWith(this.cwd) && /[\\/]/.test(path.charAt(this.cwd.length))
      ? path.slice(this.cwd.length + 1)
      : path;
  }

  private addPrompt({ text, isMidTurn }: Extract<Entry, { kind: 'prompt' }>): void {
    if (!isMidTurn) this.turn++;
    this.blame.add(text.length, { kind: 'prompt', text: oneLine(text, 60) });
  }

  private addReply({ replyId, tokens, at, text, calls }: Extract<Entry, { kind: 'reply' }>): void {
    const last = this.lastPoint;
    if (tokens && last && replyId && replyId === this.lastReplyId) {
      // A reply is written as several rows, and its last row has the last word.
      last.growth &&= last.growth + tokens - last.tokens;
      last.tokens = tokens;
    } else if (tokens) {
      const largest = this.blame.take(this.points.length + this.ledger.compactions.length === 0);
      this.points.push({
        at,
        tokens,
        turn: Math.max(1, this.turn),
        growth: largest?.isOpening ? tokens : last && tokens - last.tokens,
        largest,
      });
      this.lastReplyId = replyId;
    }
    if (tokens && this.points.length === this.compactedAt + 1) this.ledger.compactions.at(-1)?.measure(tokens);
    this.blame.add(text.length, { kind: 'reply' });
    for (const { id, name, target = '', inputLength } of calls) {
      const label = oneLine(`${name} ${this.inProject(target)}`, 90);
      this.openCalls.set(id, label);
      this.blame.add(inputLength, { kind: 'tool', text: label });
    }
  }
}
