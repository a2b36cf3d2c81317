// Secrets that only their label gives away, as in `password: …`. The same words start much ordinary prose and code.

import { isPlaceholder } from './secret-shapes';

export type Range = [start: number, end: number];

// The last group links it to its value. Kubernetes and the like put that in the next field, `value`.
const LABEL =
  /(?:(pass(?:word|wd|phrase)|pwd|(?<![a-z]|--- )pass|secret|密码|口令)|((?:api|access|account|app|auth|private|secret|license|encryption|signing|master)[ _-]?key|token|密钥|秘钥|令牌)|key|auth|credentials?|(?<![a-z])sig)((?:prod(?:uction)?|stag(?:e|ing)|dev|test|live)?(?:[_-][a-z\d]{1,12}){0,4})(\\?["']?,?(?:\s|\\n){1,40}\\?["']?value\\?["']?: {0,3}|\\?["'`*\]]{0,2}[ \t]{0,20}(?:=>|:=|[:：](?!:)|=(?!=))\*{0,2}[ \t]{0,20}| is:? | ?(?:[设改]置?[为成]|[是为])[:： ]{0,2}| )/gi;

/** After a label, these make it the name of something about a secret. */
const ABOUT =
  /[_-](?:id|name|file|path|dir|ur[il]|type|len|length|min|max|count|limit|field|header|policy|reset|expir|summary|usage|range)/i;
const QUOTED = /(\\?["'`“])((?:\\[^\n]|[^\n\\]){0,400}?)(?:\1|”)/y;
// It ends at a space, a quote, an escaped line break, or the next field of a query or a connection string.
const BARE = /(?:(?!\\[nr"]|[;&,][\w ]{1,30}=)[!#-&(-_a-~\u00c0-\u052f]){1,200}/y;
const LONGEST_BARE = 200;
const REST = /[!#-&(-_a-~]*/y;
const STANDS_ALONE = /[ \t]{0,20}(?:$|[\r\n，。；]|\\n|[;&]\w|[#-]|\([^()\n]{1,80}\)[ \t]{0,20}(?:$|[\r\n]|\\n))/y;
const DOCKER_ENV = /(?:^|\n|\\n)[ \t]*ENV +\w*$|\bENV \w+_$/;

const COMMON_WORD =
  /^(?:true|false|null|none|undefined|string|number|boolean|required|optional|missing|invalid|incorrect|expired|hidden|redacted|changed|unchanged|include|flag|option|argument|parameter|pass(?:word|wd)?|secret|token|credentials)$/i;
/** A member, a call, an index, a type, or a name made of words. */
const CODE = new RegExp(
  [
    String.raw`^[!&*(]?[A-Za-z_$][\w$?]*(?:\.|::|->)[a-z_]\w*[.([]`,
    String.raw`^[!&*(]?[A-Za-z_$?]+(?:\.|::|->)[A-Za-z_]+$`,
    String.raw`^[A-Za-z_$]+[([<](?:\D*|[a-z_([]*\[\d+|\d{1,3})$`,
    String.raw`^&?[A-Za-z_:]+<[\w<:]+>+$|^(?:Uint|Int|Float)\d+Array$`,
    '^(?:[A-Za-z]+(?:_[A-Za-z]+)+|[a-z]+(?:[A-Z][a-z]+)+)$',
  ].join('|'),
);
const PLACE = /^(?:[~.]{0,2}\/[a-z.]+(?:\/|$)|\/Users\/|[A-Z]:\\|https?:\/\/)/;

function readAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

const isMixed = (value: string): boolean => /\d/.test(value) && /[A-Za-z]/.test(value);
const isRandom = (value: string): boolean =>
  (value.match(/[A-Za-z\d+/]{16,}/g) ?? []).some((run) => isMixed(run) && !/[a-z]{4}\/[a-z]{3}/.test(run));

interface Found {
  /** A password may be any word. A key is longer, and a word such as "key" on its own usually labels no secret. */
  kind: 'password' | 'key' | 'vague';
  /** `setting` is as in `NAME=value`, `spoken` as in "the password is", and `beside` has only a space. */
  link: 'setting' | 'assigned' | 'spoken' | 'beside';
  value: string;
  isQuoted: boolean;
  standsAlone(): boolean;
}

function isSecret({ kind, link, value, isQuoted, standsAlone }: Found): boolean {
  // Most labels are words in a sentence. Leaving here spares a hook from compiling the patterns below.
  if (link === 'beside' && (kind === 'vague' || !/\d/.test(value))) return false;
  if (value.length < 4 || isPlaceholder(value) || COMMON_WORD.test(value)) return false;
  if (PLACE.test(value) && !isRandom(value)) return false;
  if (link === 'beside') return kind === 'password' ? isMixed(value) && /^[^./_-]{7,}$/.test(value) : isRandom(value);
  if (kind === 'vague')
    return isRandom(value) || (link === 'setting' && value.length >= 8 && isMixed(value) && !/[_:/.-]/.test(value));
  if (kind === 'key' && /^[\d,.]{1,11}[kKM]?$/.test(value)) return false;
  if (link === 'setting') return !/^(?:process|os|import)\.|\($/.test(value);
  if (isQuoted && link === 'assigned') return kind === 'password' || isMixed(value) || value.length >= 12;
  if (!isQuoted && CODE.test(value) && (/[.([]/.test(value) || !isRandom(value))) return false;
  if (/[\d!#$%&*+=@^~]/.test(value)) return value.length >= 6 || kind === 'password';
  if (kind === 'password' && isQuoted) return true;
  return link === 'assigned' && (value.length >= 20 || (kind === 'password' && value.length >= 6 && standsAlone()));
}

function linkOf(before: string, label: string, separator: string): Found['link'] {
  const isFlag = /--[a-z-]*$/.test(before);
  if (separator === '=' && (isFlag || /^[A-Z]/.test(label) || /(?:[?&;]|export )[\w-]*$/.test(before)))
    return 'setting';
  if (separator === ' ' && DOCKER_ENV.test(before)) return 'setting';
  if (separator === ' ') return isFlag ? 'assigned' : 'beside';
  return separator.startsWith(' is') ? 'spoken' : 'assigned';
}

export function* labelledSecrets(text: string): Generator<Range> {
  let doneUntil = 0;
  for (const { 0: whole, 1: password, 2: key, 3: suffix = '', 4: separator = '', index } of text.matchAll(LABEL)) {
    const start = index + whole.length;
    if (start < doneUntil || ABOUT.test(suffix)) continue;
    const quoted = readAt(QUOTED, text, start);
    const bare = quoted ? '' : (readAt(BARE, text, start)?.[0] ?? '');
    const value = quoted?.[2] ?? bare.replace(/[.,;:)\]}]{1,4}$/, '');
    const end = start + (quoted?.[0] ?? value).length;
    const found: Found = {
      kind: password ? 'password' : key ? 'key' : 'vague',
      link: linkOf(text.slice(Math.max(0, index - 40), index), whole, separator),
      value,
      isQuoted: quoted !== null,
      standsAlone: () => readAt(STANDS_ALONE, text, end) !== null,
    };
    if (!isSecret(found)) continue;
    doneUntil = bare.length === LONGEST_BARE ? end + (readAt(REST, text, end)?.[0].length ?? 0) : end;
    yield [start, doneUntil];
  }
}
