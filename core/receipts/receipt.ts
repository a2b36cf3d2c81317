// What a compaction's summary does not seem to mention. It compares words, and calls no model.
import { type Instruction, sentencesOf } from './instructions';
import { termsOf } from './terms';

const LIMITS = { rule: 10, request: 3, file: 8 };

/** How much of an instruction one passage must share. A request is listed only if there is hardly a trace of it. */
const ENOUGH = { rule: 0.6, request: 0.3 };
const FEWEST_TERMS = { rule: 1, request: 3 };

export interface Missing {
  kind: keyof typeof LIMITS;
  text: string;
}

function share(terms: ReadonlySet<string>, passage: ReadonlySet<string>): number {
  const found = [...terms].filter((term) => passage.has(term));
  // A rule about a number is not kept without its number.
  const hasLostNumber = [...terms].some((term) => /^\d/.test(term) && !passage.has(term));
  return (found.length / terms.size) * (hasLostNumber ? 0.5 : 1);
}

/** `kept` is the summary and the messages that were preserved. Rules come first, the latest of each kind first. */
export function findMissing(
  instructions: readonly Instruction[],
  editedFiles: readonly string[],
  kept: string,
): { missing: Missing[]; keptRules: Instruction[] } {
  const passages = sentencesOf(kept).map(termsOf);
  const [absent, keptRules, seen]: [Missing[], Instruction[], Set<string>[]] = [[], [], []];
  for (const instruction of instructions.toReversed()) {
    const { kind, text } = instruction;
    const terms = termsOf(text);
    if (terms.size < FEWEST_TERMS[kind] || seen.some((later) => share(terms, later) === 1)) continue;
    seen.push(terms);
    if (!passages.some((passage) => share(terms, passage) >= ENOUGH[kind])) absent.push(instruction);
    else if (kind === 'rule') keptRules.unshift(instruction);
  }
  const lowerCase = kept.toLowerCase();
  for (const text of editedFiles.toReversed()) {
    if (!lowerCase.includes(text.toLowerCase().replace(/.*[\\/]/, ''))) absent.push({ kind: 'file', text });
  }
  const first = (kind: Missing['kind']): Missing[] =>
    absent.filter((item) => item.kind === kind).slice(0, LIMITS[kind]);
  return { missing: [...first('rule'), ...first('request'), ...first('file')], keptRules };
}
