const MASK = '[redacted]';

// Each quantifier is bounded or anchored by a prefix, so that a megabyte of pasted text cannot stall it.
const TOKENS = [
  // A key may be cut short, and its header may only be mentioned, so the match ends where the base64 does.
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[\s\S]{0,10000}?-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|(?:(?:\s|\\n)+[\w+/=]{20,})+)/,
  /\b(?:sk-|[sr]k_(?:live|test)_)[\w-]{20,}/,
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[abeprs]-|xapp-|shpat_|lin_api_|pypi-|AIza)[\w-]{20,}/,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /\bSG\.[\w-]{16,64}\.[\w-]{16,}/,
  /\beyJ[\w-]{8,4000}\.eyJ[\w-]{8,}\.[\w-]*/,
  /https:\/\/(?:hooks\.slack\.com\/services|open\.(?:feishu\.cn|larksuite\.com)\/open-apis\/bot\/v2\/hook)\/[\w/-]+/,
];

const LABEL = String.raw`(?:(?:password|passwd|secret|(?:api|access|private|secret)[_-]?key)(?:[_-]\w{1,20})?|token|_(?:key|pass|pwd)|密码|密钥)`;
const PLAIN = String.raw`[!#-&*+\-./-:<-_a-~]`;
const QUOTED = String.raw`"[^"\n]{6,}"|'[^'\n]{6,}'|\x60[^\x60\n]{6,}\x60`;
// A bare word after a label is usually prose or code, so it needs a digit or some length.
const BARE = String.raw`(?=${PLAIN}{0,200}\d)${PLAIN}{6,}|[\w+/=-]{12,}(?![\w.(])`;

/** The first group says what the secret is, and stays. */
const LABELLED = [
  /(:\/\/[^\s:/@]{0,100}:)[^\s/]{1,200}(?=@)/g,
  /(\b(?:Bearer|Authorization: *(?:Basic|token)) +)[\w.~+/=-]{12,}/gi,
  /(\bcurl [^\n]{0,200}?(?:-u|--user) +[^\s:]{1,100}:|\bmysql\w* [^\n]{0,200}?(?<= )-p|--(?:password|token|secret|api-key) +)[^\s-]\S*/g,
  new RegExp(String.raw`(${LABEL}["'*\x60]{0,2}[ \t]{0,20}(?:=>|[:=：])\*{0,2}[ \t]{0,20})(?:${QUOTED}|${BARE})`, 'gi'),
  new RegExp(String.raw`(${LABEL}(?: is | ?是 ?))(?:${QUOTED}|(?=${PLAIN}{0,200}\d)${PLAIN}{8,})`, 'gi'),
];

export type Redact = (text: string) => string;

/** `extraPatterns` are the user's own regular expressions. */
export function redactor(extraPatterns: readonly string[]): Redact {
  const whole = [TOKENS.map(({ source }) => source).join('|'), ...extraPatterns].map(
    (source) => new RegExp(source, 'g'),
  );
  return (text) => {
    const masked = whole.reduce((result, pattern) => result.replace(pattern, (found) => found && MASK), text);
    return LABELLED.reduce((result, pattern) => result.replace(pattern, `$1${MASK}`), masked);
  };
}

/** Every piece of text in some JSON. */
export const redactAll = <Value>(value: Value, redact: Redact): Value =>
  JSON.parse(JSON.stringify(value, (key, part) => (typeof part === 'string' && key !== 'code' ? redact(part) : part)));
