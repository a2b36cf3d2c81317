// What the note writer must return.

import * as v from 'valibot';
import { Failed } from '../failures/failed';

const line = (max: number, description: string): v.GenericSchema<string> =>
  v.pipe(v.string(), v.minLength(2), v.maxLength(max), v.description(description));

const common = {
  title: line(120, 'States the finding, so that it is useful without opening the note.'),
  extends: v.nullish(
    v.pipe(v.string(), v.description('The title of an existing note on the same topic, exactly as listed.')),
  ),
  tags: v.nullish(v.pipe(v.array(v.string()), v.description('A few lower-case keywords.'))),
};

const Draft = v.variant('type', [
  v.object({ type: v.picklist(['note', 'doc']), ...common, body: line(12_000, 'Markdown, without a title.') }),
  v.object({
    type: v.literal('adr'),
    ...common,
    context: line(4000, 'The forces that made a decision necessary.'),
    decision: line(4000, 'What was decided, and why.'),
    consequences: line(4000, 'What it makes easier and harder.'),
    alternatives: line(4000, 'What else was considered, and why it lost.'),
  }),
]);

/** Insights come first, so that the model finds them before it classifies and drafts. No notes means "nothing". */
export const WriterOutput = v.object({
  insights: v.array(v.string()),
  notes: v.pipe(v.array(Draft), v.maxLength(3)),
});

export type Draft = v.InferOutput<typeof Draft>;

const REFUSAL =
  /^\W*(I(['’]m| am) (sorry|unable|not able)|I (can['’]?t|cannot|won['’]t|apologi[sz]e)|Sorry\b|As an AI|抱歉|对不起|我无法)/i;

export function draftBody(draft: Draft, level = '##'): string {
  if (draft.type !== 'adr') return draft.body.trim();
  const parts = {
    Context: draft.context,
    Decision: draft.decision,
    Consequences: draft.consequences,
    Alternatives: draft.alternatives,
  };
  return Object.entries(parts)
    .map(([heading, text]) => `${level} ${heading}\n\n${text.trim()}`)
    .join('\n\n');
}

export function parseDrafts(output: unknown): Draft[] {
  const parsed = v.safeParse(WriterOutput, output);
  if (!parsed.success) throw new Failed({ code: 'not-a-note', field: v.getDotPath(parsed.issues[0]) ?? undefined });
  const isRefusal = (draft: Draft): boolean =>
    [draft.title, draft.type === 'adr' ? draft.decision : draft.body].some((text) => REFUSAL.test(text));
  if (parsed.output.notes.some(isRefusal)) throw new Failed({ code: 'model-declined' });
  return parsed.output.notes;
}
