import { refOf } from '../recall/pieces';
import { type Entry, uncopied } from '../sessions/entry';
import type { Method } from '../sessions/events';
import { carriageIn, carry, withoutHeld } from '../words/carry';
import type { Word } from '../words/said';
import type { Fate, Receipt } from './receipt';

type Facts = Pick<Receipt, 'at' | 'trigger' | 'keepsWords' | 'position' | 'before'>;

/** What one compaction left of the user's messages, from the entries between its boundary and the next. */
export class Aftermath {
  summary?: string;
  private method?: Method;
  private after?: number;
  private carried?: string;
  private readonly copied: { ref: string }[] = [];
  /** The conversation has gone on, so later copies are not this compaction's. */
  private hasResumed = false;
  private fates?: Receipt['fates'];

  /** `words` are the messages so far, and `kept` the refs of those in rows that stay where they were. */
  constructor(
    private readonly facts: Facts,
    public words: readonly Word[],
    private readonly kept: readonly string[],
  ) {}

  add(given: Entry): void {
    const entry = uncopied(given);
    if (given.kind === 'prompt' || given.kind === 'reply') this.hasResumed = true;
    if (given.kind === 'summary' && !this.summary) {
      this.method = 'summary';
      this.summary = given.text;
    }
    if (given.kind === 'copy' && !this.hasResumed) {
      this.method ??= 'trim';
      if (entry.kind === 'prompt') this.copied.push({ ref: refOf(entry.text) });
    }
    // Where a hook carries them, they may come only with the next prompt.
    if (entry.kind === 'carried') this.carried ??= entry.text;
    if (!this.hasResumed || entry.kind === 'carried') this.fates = undefined;
  }

  /** The size of the first reply after it. */
  measure(tokens: number): void {
    this.after = tokens;
  }

  get receipt(): Receipt {
    const { facts, method, after, summary, carried } = this;
    if (!this.fates) {
      this.fates = { held: 0, carried: 0, shortened: 0, left: 0 };
      for (const fate of this.eachFate()) this.fates[fate]++;
    }
    const isSummaryUnreadable = (method === 'summary' && summary === undefined) || undefined;
    return { ...facts, method, after, isSummaryUnreadable, wasCarried: carried !== undefined, fates: this.fates };
  }

  /** In the order of `words`. */
  eachFate(): Fate[] {
    const [gone, carriageOf] = [new Set(this.gone()), carriageIn(this.carried ?? '')];
    return this.words.map((word) => (gone.has(word) ? carriageOf(word) : 'held'));
  }

  /** What was given after a summary, or else what would have been within `bytes`. */
  carriedText(bytes: number): string {
    return this.method === 'trim' || this.facts.keepsWords ? '' : (this.carried ?? carry(this.gone(), { bytes }));
  }

  private gone(): Word[] {
    // A row may be both kept and copied. Newest first, each is found at once.
    const held = [...withoutHeld(this.copied, this.kept).map(({ ref }) => ref), ...this.kept];
    return withoutHeld(this.words, held.reverse());
  }
}
