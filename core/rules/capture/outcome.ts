// What came of some work and what is pending, picked from the agent's own summary or reply. No model is asked.
import { type Line, linesOf, sentencesOf, shortened, widthOf } from './prose';

const OUTCOME_WIDTH = 170;
const PENDING_WIDTH = 130;
/** Less than this says too little, and takes the next sentence along, cut if need be. */
const ENOUGH = 60;
/** As long as "Possible fixes discussed:", which says nothing without its list. */
const SHORT_LEAD_IN = 40;

export interface Outcome {
  /** What the work was for. Only a summary says. */
  goal?: string;
  outcome?: string;
  pending?: string;
}

const GOAL = /^(primary request( and intent)?|goal|objective|目标)$/i;
const STATE = /^(current (work|state|status)|in progress|status|当前(工作|状态))$/i;
const DONE = /^(done|completed|已完成)$/i;
const PENDING =
  /^((optional |suggested )?next steps?|next|pending( tasks)?|remaining( work| tasks| issues)?|still to do|to ?do|what['’]s (left|next)|follow-ups?|下一步|待办(事项)?)$/i;
const NOTHING =
  /^(none|nothing|n\/a|无|(there (are|is) )?no (\w+ ){0,3}(tasks?|steps?|work)|all .{0,50}(complete|done))/i;
const FINISHED = /\b(DONE|COMPLETED)\b|\((done|completed)\)/;

/** Words that only acknowledge, and a lead-in to a list. */
const FILLER =
  /^((all )?done|perfect|great|excellent|good( (catch|point|call|question|idea))?|ok(ay)?|sure|yes|no|right|got it|you['’]re (absolutely )?right|(here['’]s|here is|here are|let me (provide|give|summari[sz]e))\b.{0,60}|(a )?summary( of .{0,40})?|好的|完成)[.!:。！：]*$/i;
const COURTESY = /^let me know|anything else|^is there anything/i;
const OFFER = /^(would you like|do you want|want|shall I|should I|ready (for|to))\b/i;

const nameOf = ({ text }: Line): string => text.replace(/\s*[:：].*$/, '');

/** The lines under a heading, such as "## Next steps", "7. Pending Tasks:" or "Next: the refunds". */
function under(lines: readonly Line[], name: RegExp): Line[] {
  const start = lines.findLastIndex((line) => line.indent === 0 && name.test(nameOf(line)));
  const heading = lines[start];
  if (!heading) return [];
  const rest = lines.slice(start + 1);
  // In a numbered summary, the next heading is an item like any other.
  const isNext = (line: Line): boolean =>
    line.indent === 0 && (line.kind === 'heading' || (heading.kind === 'item' && /^[^.]{1,50}[:：]$/.test(line.text)));
  const end = rest.findIndex(isNext);
  const inline = heading.text.slice(nameOf(heading).length).replace(/^\s*[:：]\s*/, '');
  return inline ? [{ ...heading, kind: 'text', text: inline }] : rest.slice(0, end < 0 ? undefined : end);
}

const closed = (text: string): string => (/[.!?…。！？]["”)]?$/.test(text) ? text : `${text.replace(/[:：;,]$/, '')}.`);

const isLeadIn = (text: string): boolean => /[:：]$/.test(text);

const isTelling = (sentence: string): boolean => ![FILLER, COURTESY, OFFER].some((kind) => kind.test(sentence));

/** The first sentences that say something, as many as fit. It does not end on a lead-in to what is left out. */
function opening(lines: readonly Line[], width: number): string | undefined {
  const parts = lines.slice(0, 12).flatMap(({ text, kind }) =>
    sentencesOf(text)
      .filter(isTelling)
      .map((sentence) => (kind === 'heading' && !isLeadIn(sentence) ? `${sentence}:` : sentence)),
  );
  let [text, whole] = ['', ''];
  for (const part of parts) {
    text = text && `${isLeadIn(text) && !isLeadIn(part) ? text : closed(text)} `;
    text += part;
    if (widthOf(text) > width) return widthOf(whole) >= ENOUGH ? closed(whole) : shortened(text, width);
    if (!isLeadIn(part)) whole = text;
  }
  return text ? closed(whole || text) : undefined;
}

/** The things on a list that are still open, without their details. Prose is one thing. */
function tasksIn(lines: readonly Line[]): string[] {
  const [first] = lines;
  if (!first || NOTHING.test(first.text)) return [];
  const top = lines.find(({ kind }) => kind === 'item')?.indent ?? 0;
  const items = lines.filter(({ kind, indent }) => kind === 'item' && indent <= top);
  const isProse =
    items.length === 0 || (first.kind === 'text' && (!isLeadIn(first.text) || widthOf(first.text) > SHORT_LEAD_IN));
  return (isProse ? [first] : items)
    .filter(
      ({ text }, index) => !FINISHED.test(text) && (index === 0 || !isLeadIn(text) || widthOf(text) > SHORT_LEAD_IN),
    )
    .map(({ text }) => (sentencesOf(text)[0] ?? text).replace(/[.:。：]$/, ''));
}

/** As many as fit. Where that is one, the `next` step says more. */
function listed(tasks: readonly string[], next = tasks[0]): string | undefined {
  const count = tasks.findLastIndex((_, index) => widthOf(tasks.slice(0, index + 1).join('; ')) <= PENDING_WIDTH) + 1;
  const text = count > 1 ? tasks.slice(0, count).join('; ') : next;
  const more = tasks.length - Math.max(1, count);
  return text && tasks.length > 0
    ? closed(shortened(text, PENDING_WIDTH) + (more > 0 ? ` (+${more} more)` : ''))
    : undefined;
}

const ASKING =
  /^(?:the )?user(?:'s \w+ request was| (?:\w+ly |first )?(?:asked|requested|wants|wanted|is asking))(?: me)?(?: to)? (.)/i;

const withoutAsking = (goal: string): string => goal.replace(ASKING, (_, letter: string) => letter.toUpperCase());

export function outcomeOfSummary(summary: string): Outcome {
  const lines = linesOf(summary.replace(/<analysis>.*?<\/analysis>/s, ''));
  const [goal] = under(lines, GOAL).filter(({ text }) => !isLeadIn(text) || widthOf(text) > SHORT_LEAD_IN);
  const state = [STATE, DONE].map((name) => under(lines, name)).find(({ length }) => length > 0);
  // Claude Code lists the tasks and then the next step, and either may be empty.
  const [tasks, next] = [under(lines, /^pending tasks$/i), tasksIn(under(lines, PENDING))];
  return {
    goal: goal && withoutAsking(sentencesOf(goal.text)[0] ?? ''),
    outcome: opening(state ?? lines.filter(({ kind }) => kind !== 'heading'), OUTCOME_WIDTH),
    pending: listed(tasks.length > 0 ? tasksIn(tasks) : next, next[0]),
  };
}

export function outcomeOfReply(reply: string): Outcome {
  const lines = linesOf(reply);
  const next = lines.findLastIndex((line) => line.indent === 0 && PENDING.test(nameOf(line)));
  const question = sentencesOf(lines.at(-1)?.text ?? '').find((last) => /[?？]$/.test(last) && !COURTESY.test(last));
  const told = (next < 0 ? lines : lines.slice(0, next)).map((line) => ({
    ...line,
    text: line.text.replace(question ?? '', '').trim(),
  }));
  return {
    outcome: opening(told, OUTCOME_WIDTH),
    pending: listed(tasksIn(under(lines, PENDING))) ?? (question && shortened(question, PENDING_WIDTH)),
  };
}
