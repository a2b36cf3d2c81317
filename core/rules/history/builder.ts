import { oneLine } from '../format';
import { type Instruction, instructionsIn } from '../receipts/instructions';
import { findMissing } from '../receipts/receipt';
import type { Entry } from '../sessions/entry';
import { Blame } from './blame';
import type { Point, Receipt } from './view';

const MAX_INSTRUCTIONS = 1000;
const PRESERVABLE_ROWS = 200;

/** A session's history, built one entry at a time, so that it can go on when the transcript grows. */
export class HistoryBuilder {
  readonly points: Point[] = [];
  readonly receipts: Receipt[] = [];
  private turn = 0;
  private cwd = '';
  private lastReplyId?: string;
  private readonly openCalls = new Map<string, string>();
  private readonly blame = new Blame();
  private instructions: Instruction[] = [];
  private readonly editedFiles = new Set<string>();
  private readonly latestRows: { rowId: string; text: string }[] = [];
  private preserved = '';

  add(entry: Entry): void {
    this.cwd ||= entry.cwd ?? '';
    if (entry.kind === 'prompt') this.addPrompt(entry);
    if (entry.kind === 'reply') this.addReply(entry);
    if (entry.kind === 'boundary') this.addBoundary(entry);
    if (entry.kind === 'summary') this.addSummary(entry.text);
    if (entry.kind === 'input') this.blame.add(entry.length, { kind: entry.source });
    if (entry.kind === 'tool-result') {
      this.blame.add(entry.length, { kind: 'tool', text: this.openCalls.get(entry.callId) });
      this.openCalls.delete(entry.callId);
    }
  }

  private remember(rowId: string | undefined, text: string): void {
    if (rowId && this.latestRows.push({ rowId, text: text.slice(0, 20_000) }) > PRESERVABLE_ROWS)
      this.latestRows.shift();
  }

  private inProject(path: string): string {
    return this.cwd && path.startsWith(this.cwd) && /[\\/]/.test(path.charAt(this.cwd.length))
      ? path.slice(this.cwd.length + 1)
      : path;
  }

  private addPrompt({ text, rowId }: Extract<Entry, { kind: 'prompt' }>): void {
    this.turn++;
    this.blame.add(text.length, { kind: 'prompt', text: oneLine(text, 60) });
    this.remember(rowId, text);
    this.instructions.push(...instructionsIn(text));
    // Old requests give way first: an old rule may still hold.
    while (this.instructions.length > MAX_INSTRUCTIONS)
      this.instructions.splice(
        Math.max(
          0,
          this.instructions.findIndex(({ kind }) => kind === 'request'),
        ),
        1,
      );
  }

  private addReply({ replyId, tokens, at, text, calls, rowId }: Extract<Entry, { kind: 'reply' }>): void {
    const last = this.points.length > (this.receipts.at(-1)?.position ?? 0) ? this.points.at(-1) : undefined;
    if (tokens && last && replyId && replyId === this.lastReplyId) {
      // A reply is written as several rows, and its last row has the last word.
      last.growth &&= last.growth + tokens - last.tokens;
      last.tokens = tokens;
    } else if (tokens) {
      const largest = this.blame.take(this.points.length + this.receipts.length === 0);
      this.points.push({
        at,
        tokens,
        turn: Math.max(1, this.turn),
        growth: largest?.isOpening ? tokens : last && tokens - last.tokens,
        largest,
      });
      this.lastReplyId = replyId;
    }
    this.blame.add(text.length, { kind: 'reply' });
    this.remember(rowId, [text, ...calls.map(({ target = '' }) => target)].join('\n'));
    for (const { id, name, target = '', editsFile, inputLength } of calls) {
      const label = oneLine(`${name} ${this.inProject(target)}`, 90);
      this.openCalls.set(id, label);
      this.blame.add(inputLength, { kind: 'tool', text: label });
      if (editsFile && target) this.editedFiles.add(this.inProject(target));
    }
  }

  private addBoundary({ at, trigger, keptRowIds, keptFrom }: Extract<Entry, { kind: 'boundary' }>): void {
    const from = keptFrom ? this.latestRows.findIndex(({ rowId }) => rowId.startsWith(keptFrom)) : -1;
    const kept = this.latestRows.filter(
      ({ rowId }, index) => keptRowIds.includes(rowId) || (from >= 0 && index >= from),
    );
    this.preserved = kept.map(({ text }) => text).join('\n');
    this.receipts.push({ at, trigger, position: this.points.length, summary: '', missing: [], more: [] });
  }

  private addSummary(summary: string | undefined): void {
    const receipt = this.receipts.at(-1);
    if (!receipt || receipt.summary) return;
    if (summary === undefined) {
      receipt.isSummaryUnreadable = true;
      return;
    }
    const { keptRules, ...lists } = findMissing(
      this.instructions,
      [...this.editedFiles],
      `${summary}\n${this.preserved}`,
    );
    Object.assign(receipt, { summary, ...lists });
    // A rule that survived this summary may be dropped by the next.
    this.instructions = keptRules;
    this.editedFiles.clear();
  }
}
