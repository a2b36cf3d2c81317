// How a stretch of a session ended, and the few words that memory keeps of it.
import { handoffIn } from '../memory/handoffs';
import { type Redact, safeName } from '../notes/redact';
import type { Entry } from '../sessions/entry';
import type { Description } from '../sessions/session';
import { type Outcome, outcomeOfReply, outcomeOfSummary } from './outcome';
import { linesOf, shortened, widthOf } from './prose';

const TITLE_WIDTH = 60;
const REQUEST_WIDTH = 90;
/** A shorter message is "continue" or "yes, do it". */
const SHORTEST_REQUEST = 16;
/** A shorter outcome is "Pushed.", and needs the turn before it. */
const SHORTEST_OUTCOME = 50;
export const TURNS_LOOKED_AT = 3;

interface Turn {
  request?: string;
  reply?: string;
  /** Tools were called after the agent's last words. */
  isUnfinished?: boolean;
}

function requestIn(text: string): string | undefined {
  const words = linesOf(text.slice(0, 2000)).map((line) => line.text);
  const request = words.slice(0, 3).join(' ');
  const isTelling = widthOf(request) >= SHORTEST_REQUEST && !/^\/(tidemark:)?remember\b/.test(request);
  return isTelling ? shortened(request, REQUEST_WIDTH) : undefined;
}

export const namesOf = ({ title = '', opening = '' }: Description, redact: Redact): Description => ({
  title: safeName(title, redact),
  opening: redact(opening),
});

/** Takes redacted entries, oldest first. */
export class Ending {
  branch?: string;
  /** As the last summary had it, which knows better than the first prompt. */
  private goal?: string;
  private firstRequest?: string;
  private turns: Turn[] = [];

  add(entry: Entry): void {
    this.branch = entry.branch ?? this.branch;
    const last = this.turns.at(-1);
    if (entry.kind === 'summary') this.goal = outcomeOfSummary(entry.text ?? '').goal;
    if (entry.kind === 'prompt') this.begin({ request: requestIn(entry.text) ?? last?.request });
    this.firstRequest ??= this.turns.at(-1)?.request;
    // A handoff has a place of its own, and is not for every session's memory.
    if (entry.kind !== 'reply' || handoffIn(entry.text)) return;
    const turn = last ?? this.begin({});
    turn.reply = entry.text.trim() || turn.reply;
    turn.isUnfinished = entry.calls.length > 0;
  }

  /** One line. Without a title, it begins with what the work was for. */
  account({ title, opening = '' }: Pick<Description, 'title' | 'opening'>, summary?: string): string {
    const { goal, outcome, pending } = summary ? outcomeOfSummary(summary) : this.outcome();
    const request = this.turns.at(-1)?.request;
    const subject = title || goal || this.goal || requestIn(opening) || this.firstRequest;
    const heading = [
      subject && shortened(subject.replace(/[.:。]$/, ''), title ? TITLE_WIDTH : REQUEST_WIDTH),
      this.branch && `(on ${shortened(this.branch, TITLE_WIDTH)})`,
    ];
    const asked = !outcome && request && request !== subject && `Last asked: ${request}`;
    const told = [outcome ?? asked, pending && `Pending: ${pending}`];
    return [heading, told]
      .map((parts) => parts.filter(Boolean).join(' '))
      .filter(Boolean)
      .join(': ');
  }

  private begin(turn: Turn): Turn {
    this.turns = [...this.turns.filter(({ reply }) => reply).slice(1 - TURNS_LOOKED_AT), turn];
    return turn;
  }

  private outcome(): Outcome {
    const [last, ...earlier] = this.turns.filter(({ reply }) => reply).reverse();
    if (!last?.reply) return {};
    const { outcome = '', pending } = outcomeOfReply(last.reply);
    if (last.isUnfinished) return { outcome: `Stopped in mid-task${outcome ? `, after: ${outcome}` : '.'}` };
    const before = earlier.flatMap(
      ({ reply = '', isUnfinished }) => (!isUnfinished && outcomeOfReply(reply).outcome) || [],
    );
    const context =
      widthOf(outcome) < SHORTEST_OUTCOME ? before.find((text) => widthOf(text) >= SHORTEST_OUTCOME) : undefined;
    return { outcome: [context, outcome].filter(Boolean).join(' ') || undefined, pending };
  }
}
