const MASK = '[redacted]';

// Each quantifier is bounded or anchored by a prefix, so that a megabyte of pasted text cannot stall it.
const TOKENS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|$)/,
  /\b(?:sk|rk)[-_](?:ant-|proj-|live_|test_)[\w-]{16,}|\bsk-[A-Za-z0-9]{20,}/,
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[abeprs]-|xapp-|shpat_|lin_api_|pypi-|AIza)[\w-]{20,}/,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /\bSG\.[\w-]{16,64}\.[\w-]{16,}/,
  /\beyJ[\w-]{8,4000}\.eyJ[\w-]{8,}\.[\w-]*/,
  /https:\/\/(?:hooks\.slack\.com\/services|open\.(?:feishu\.cn|larksuite\.com)\/open-apis\/bot\/v2\/hook)\/[\w/-]+/,
];

/** The first group says what the secret is, and stays. */
const LABELLED = [
  /(:\/\/[^\s:/@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
  /(\b(?:Bearer|Authorization: *(?:Basic|token)) +)[\w.~+/=-]{12,}/gi,
  /((?:password|passwd|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|secret[_-]?key|密码|密钥)["']? ?[:=：] *)(?:"[^"\n]{6,}"|'[^'\n]{6,}'|(?=[^\s"']{0,200}\d)[^\s"',;]{6,}|[^\s"',;.()]{16,})/gi,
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
