// What a compaction's summary does not seem to mention. It compares words, and calls no model.
import { type Instruction, sentencesOf } from './instructions';
import { termsOf } from './terms';

const KINDS = ['rule', 'request', 'file'] as const;
/** How many of each are shown at first, and how many more in all on request. */
const MAX_MORE = 100;
const LIMITS = { rule: 10, request: 3, file: 8 };

/** How much of an instruction one passage must share. A request is listed only if there is hardly a trace of it. */
const ENOUGH = { rule: 0.6, request: 0.3 };
const FEWEST_REQUEST_TERMS = 3;

interface Passage {
  text: string;
  terms: ReadonlySet<string>;
  isRestraint: boolean;
}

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

const PROHIBITION = /\b(?:never|not|no|avoid\w*|stop)\b|n['’]t\b|[不别勿禁]/i;
const RESTRAINT =
  /\b(?:without|forbid\w*|prohibit\w*|disallow\w*|ban\w*|off[- ]limits|out of|rather than|instead of|only|unchanged|untouched|alone|refrain\w*)\b|[未无]|避免|保持|原样/i;

function isMentioned({ text, kind }: Instruction, terms: ReadonlySet<string>, passages: readonly Passage[]): boolean {
  // "Pushed to main" has the words of "never push to main", and does not keep it.
  const candidates =
    kind === 'rule' && PROHIBITION.test(text) ? passages.filter(({ isRestraint }) => isRestraint) : passages;
  if (terms.size === 0)
    return candidates.some((passage) => passage.text.includes(text.toLowerCase().replace(/[.!。！]+$/, '')));
  return candidates.some((passage) => share(terms, passage.terms) >= ENOUGH[kind]);
}

/** A file counts as mentioned by its name, or by a path that ends as its own does. */
function missingFiles(files: readonly string[], kept: string): Missing[] {
  const normal = (path: string): string =>
    `/${path
      .toLowerCase()
      .replaceAll('\\', '/')
      .replace(/^\.?\/|\.+$/g, '')}`;
  const named = (kept.match(/[\w@.\\/-]+|\p{Script=Han}+\.\w+/gu) ?? []).map(normal);
  const isNamed = (file: string): boolean => named.some((path) => file.endsWith(path) || path.endsWith(file));
  return files
    .filter((file) => !isNamed(normal(file)) && !kept.includes(` ${file}`))
    .map((text) => ({ kind: 'file', text }));
}

/** `kept` is the summary and the messages that were preserved. Rules come first, the latest of each kind first. */
export function findMissing(
  instructions: readonly Instruction[],
  editedFiles: readonly string[],
  kept: string,
): { missing: Missing[]; more: Missing[]; keptRules: Instruction[] } {
  const passages = sentencesOf(kept).map((text) => ({
    text: text.toLowerCase(),
    terms: termsOf(text),
    isRestraint: PROHIBITION.test(text) || RESTRAINT.test(text),
  }));
  const [absent, keptRules, seen]: [Missing[], Instruction[], Set<string>[]] = [
    missingFiles(editedFiles.toReversed(), kept),
    [],
    [],
  ];
  for (const instruction of instructions.toReversed()) {
    const terms = termsOf(instruction.text);
    const isVague = instruction.kind === 'request' && terms.size < FEWEST_REQUEST_TERMS;
    if (isVague || seen.some((later) => share(terms, later) === 1)) continue;
    seen.push(terms);
    if (!isMentioned(instruction, terms, passages)) absent.push(instruction);
    else if (instruction.kind === 'rule') keptRules.unshift(instruction);
  }
  const ofKind = (kind: Missing['kind']): Missing[] => absent.filter((item) => item.kind === kind);
  return {
    missing: KINDS.flatMap((kind) => ofKind(kind).slice(0, LIMITS[kind])),
    more: KINDS.flatMap((kind) => ofKind(kind).slice(LIMITS[kind])).slice(0, MAX_MORE),
    keptRules,
  };
}
