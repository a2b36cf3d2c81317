// Picks out of a prompt the sentences that tell the agent how to work.

const MAX_SENTENCE = 300;

const LEAD_IN = '(?:^|[,:;–—] ?)(?:(?:and|but|also|so|oh|ok|okay|please|remember|btw|just|you|we),? )*';
const ENGLISH_RULE = new RegExp(
  String.raw`${LEAD_IN}(?:never(?! ?mind)|always|do not|don't(?! (?:worry|know|think|need|have|see))|avoid|make sure|ensure|only|no more|stop \w+ing|keep|prefer|stick to|leave .* alone)\b` +
    String.raw`|\b(?:must(?! (?:be (?:a|an|the)|have been)\b)|mustn't|should(?: not|n't| never| always)|from now on|going forward|under no circumstances|not allowed|off[- ]limits)\b`,
  'i',
);
const CHINESE_RULE =
  /不要|不许|不准|不得|禁止|严禁|请勿|切勿|必须|务必|一定要|始终|永远|一律|只能|只用|记住|以后都|千万|(?:^|[，,：先])别(?![人的处])/;

const ENGLISH_REQUEST = new RegExp(
  String.raw`${LEAD_IN}(?:use|add|remove|rename|move|put|write|update|replace|switch|store|name|make|change|migrate|backfill|support|return|log|document)\b`,
  'i',
);
const CHINESE_REQUEST = /^(?:请|把|用|使用|改|加上|添加|删除|去掉|记得)/;

export interface Instruction {
  text: string;
  kind: 'rule' | 'request';
}

/** Pasted code, quotations and logs are not the user speaking. */
const spoken = (prompt: string): string =>
  prompt
    .slice(0, 20_000)
    .replace(/```.*?(```|$)/gs, '\n')
    .replace(/^(>|\s{4,}|\t|\/\/|#|\$ |\[?\d\d[:\d-]{4,}).*$/gm, '');

export const sentencesOf = (text: string): string[] =>
  text
    .split(/\n|(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=[。！？；])/)
    .map((sentence) => sentence.replace(/^\s*(?:[-*+]|\d+[.)、])\s*/, '').trim())
    .filter(Boolean);

export function instructionsIn(prompt: string): Instruction[] {
  return sentencesOf(spoken(prompt)).flatMap((text): Instruction | never[] => {
    const plain = text.replaceAll('’', "'");
    if (
      text.length > MAX_SENTENCE ||
      /[?？吗]$|^(I|it|\w*error:) /i.test(plain.replace(/^I (want|need|prefer|'d like)/i, '$1'))
    )
      return [];
    if (ENGLISH_RULE.test(plain) || CHINESE_RULE.test(plain)) return { text, kind: 'rule' };
    return ENGLISH_REQUEST.test(plain) || CHINESE_REQUEST.test(plain) ? { text, kind: 'request' } : [];
  });
}
