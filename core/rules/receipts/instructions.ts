// Picks out of a prompt the sentences that tell the agent how to work.

const MAX_SENTENCE = 300;

const LEAD_IN = '(?:^|[,:;–—] ?| (?:and|but) )(?:(?:and|but|also|so|oh|ok|okay|please|remember|btw|just|you|we),? )*';
const RULE_OPENINGS = [
  String.raw`(?:never(?! ?mind)|always)(?! \w+(?:s|ed)\b(?<!ss))`,
  "do not|don't(?! (?:worry|know|think|need|have|see|get|understand))",
  String.raw`only(?! \d)|keep(?! (?:it up|going))|no (?:more|new)|stop \w+ing`,
  'avoid|make sure|ensure|prefer|stick to|leave .* alone',
];
const RULE_PHRASES = [
  "must(?! (?:be (?:a|an|the)|have been)\\b)|mustn't|should(?: not|n't| never| always)(?! (?:be happening|happen|have))",
  "I (?:don't|do not|never|always) want|from now on|going forward|under no circumstances|not allowed|off[- ]limits",
];
const ENGLISH_RULE = new RegExp(`${LEAD_IN}(?:${RULE_OPENINGS.join('|')})\\b|\\b(?:${RULE_PHRASES.join('|')})\\b`, 'i');
const CHINESE_RULE =
  /(?<!要)不要(?!紧)|不许|不准(?!确)|不得(?![不了])|禁止|严禁|请勿|切勿|必须|务必|一定要|都要|一律|只用|记住|以后都|千万|只能(?!看)|(?:始终|永远)(?:用|使用|保持)|(?:^|[，,：])不能|(?:^|[，,：先你请])别(?![人的处])/;
/** A question can still carry a rule, as in "Can you fix it, but don't touch the tests?". */
const QUESTION = /^(?!(?:can|could|will|would) you\b).*[?？吗]$/i;
const PASTED_ERROR = /^\w*(?:error|warning):/i;

const ENGLISH_REQUEST = new RegExp(
  String.raw`${LEAD_IN}(?:use|add|remove|rename|move|put|write|update|replace|switch|store|name|make|change|migrate|backfill|support|return|log|document)\b`,
  'i',
);
const CHINESE_REQUEST = /^(?:请|把|用|使用|改|加上|添加|删除|去掉|记得)/;

export interface Instruction {
  text: string;
  kind: 'rule' | 'request';
}

/** Pasted code, tagged blocks, quotations and logs are not the user speaking. */
const spoken = (prompt: string): string =>
  prompt
    .slice(0, 20_000)
    .replace(/^<([a-z][\w-]*)[^>\n]*>.*?<\/\1>/gms, '\n')
    .replace(/```.*?(```|$)/gs, '\n')
    .replace(/^(>|(?: {4,}|\t+)(?![\s\-*+]|\d+\.)|\/\/|#|\$ |\[?\d\d[:\d-]{4,}).*$/gm, '');

export const sentencesOf = (text: string): string[] =>
  text
    .split(/\n|(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=[。！？；])/)
    .map((sentence) => sentence.replace(/^\s*(?:[-*+]|\d+[.)、])\s*/, '').trim())
    .filter(Boolean);

export function instructionsIn(prompt: string): Instruction[] {
  return sentencesOf(spoken(prompt)).flatMap((text): Instruction | never[] => {
    const plain = text.replaceAll('’', "'");
    if (text.length > MAX_SENTENCE || QUESTION.test(plain) || PASTED_ERROR.test(plain)) return [];
    if (ENGLISH_RULE.test(plain) || CHINESE_RULE.test(plain)) return { text, kind: 'rule' };
    return ENGLISH_REQUEST.test(plain) || CHINESE_REQUEST.test(plain) ? { text, kind: 'request' } : [];
  });
}
