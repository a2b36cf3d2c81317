// The kinds of value that a setting can have. Each reads JSON and text as people type it, and writes it back for them.
import { formatExact } from '../format';
import { DAY, HOUR, MINUTE, SECOND } from '../time';
import { isObject } from '../values';

export interface Kind<Value> {
  /** Completes the sentence "It must be …". */
  expects: string;
  /** Undefined when malformed. */
  parse(raw: unknown): Value | undefined;
  format(value: Value): string;
  /** A bare number means milliseconds in a file, which nobody means in a form. */
  needsUnit?: true;
}

const word = (raw: unknown): string => (typeof raw === 'object' ? '' : String(raw).trim().toLowerCase());

const within = (value: number | undefined, min: number, max: number): number | undefined =>
  value !== undefined && Number.isSafeInteger(value) && value >= min && value <= max ? value : undefined;

const COUNT_UNITS: Record<string, number> = { '': 1, k: 1e3, kb: 1e3, m: 1e6, mb: 1e6 };

function parseCount(raw: unknown): number | undefined {
  const text = word(raw).replace(/(?<=\d)[,_ ](?=\d{3}(\D|$))/g, '');
  const [, digits = '', unit = ''] = /^(\d+(?:\.\d+)?) ?(kb?|mb?)? ?(?:%|tokens|bytes)?$/.exec(text) ?? [];
  // "400.000" is 400 to some people and 400k to others.
  if (!digits || (!unit && /\.\d{3}$/.test(digits))) return undefined;
  return Number((Number(digits) * (COUNT_UNITS[unit] ?? 1)).toFixed(3));
}

const BOOLEANS: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  1: true,
  false: false,
  no: false,
  off: false,
  0: false,
};

export const flag: Kind<boolean> = {
  expects: 'true or false',
  parse: (raw) => (Object.hasOwn(BOOLEANS, word(raw)) ? BOOLEANS[word(raw)] : undefined),
  format: String,
};

export const count = (min: number, max: number, { orZero = false } = {}): Kind<number> => ({
  expects: `${orZero ? '0, or ' : ''}a whole number from ${formatExact(min)} to ${formatExact(max)}`,
  parse: (raw) => (orZero && parseCount(raw) === 0 ? 0 : within(parseCount(raw), min, max)),
  format: (value) => formatExact(value),
});

export const tokens: Kind<number> = {
  expects: 'a number of tokens, such as 400k',
  parse: (raw) => within(parseCount(raw), 1, 1e9),
  format: (value) => (value % 1000 === 0 ? `${value / 1000}k` : formatExact(value)),
};

export const orAuto = <Value>(kind: Kind<Value>): Kind<Value | 'auto'> => ({
  expects: `"auto" or ${kind.expects}`,
  parse: (raw) => (word(raw) === 'auto' ? 'auto' : kind.parse(raw)),
  format: (value) => (value === 'auto' ? 'auto' : kind.format(value)),
});

const DURATION_UNITS: [name: string, spellings: RegExp, ms: number][] = [
  ['d', /^(d|days?)$/, DAY],
  ['h', /^(h|hrs?|hours?)$/, HOUR],
  ['min', /^(m|mins?|minutes?)$/, MINUTE],
  ['s', /^(s|secs?|seconds?)$/, SECOND],
  ['ms', /^ms$/, 1],
];

function parseDuration(raw: unknown): number | undefined {
  const text = word(raw);
  if (!/^(\d+(\.\d+)? ?[a-z]+ ?)+$/.test(text)) return parseCount(raw);
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(/([\d.]+) ?([a-z]+)/g)) {
    total += Number(amount) * (DURATION_UNITS.find(([, spellings]) => spellings.test(unit))?.[2] ?? Number.NaN);
  }
  return Math.round(total);
}

function formatInterval(value: number): string {
  const [name, , ms] = DURATION_UNITS.find(([, , size]) => value % size === 0) ?? ['ms', undefined, 1];
  return `${value / ms} ${name}`;
}

export const duration = (min: number): Kind<number> => ({
  expects: `a time such as 30 min or 2 h, ${min > 1 ? `from ${formatInterval(min)} ` : ''}up to 30 days`,
  parse: (raw) => within(parseDuration(raw), min, 30 * DAY),
  format: formatInterval,
  needsUnit: true,
});

/** "22:00-08:00" in local time, or "" for none. */
export const hoursOfDay: Kind<string> = {
  expects: 'two times of day, such as 22:00-08:00, or empty',
  parse(raw) {
    if (raw === '') return '';
    const times = word(raw)
      .split(/\s*(?:-|–|to)\s*/)
      .map((time) => /^([01]?\d|2[0-3])(?::([0-5]\d))?$/.exec(time))
      .map((match) => match && `${match[1]?.padStart(2, '0')}:${match[2] ?? '00'}`);
    return times.length === 2 && times.every(Boolean) && times[0] !== times[1] ? times.join('-') : undefined;
  },
  format: String,
};

export const text = (expects: string, pattern: RegExp): Kind<string> => ({
  expects,
  parse: (raw) => (typeof raw === 'string' && (raw.trim() === '' || pattern.test(raw.trim())) ? raw.trim() : undefined),
  format: String,
});

export const folder = text('a full path, or one that starts with ~', /^(~$|~?[\\/]|[a-z]:[\\/])[^\0]*$/i);

/** A JSON array, or text with one item to a line. */
export const listOf = <Item>(item: Kind<Item>): Kind<Item[]> => ({
  expects: `a list, each item ${item.expects}`,
  parse(raw) {
    const items: unknown = typeof raw === 'string' ? raw.split(/\r?\n/).filter((line) => line.trim()) : raw;
    if (!Array.isArray(items)) return undefined;
    const parsed = items.map((entry) => item.parse(entry));
    return parsed.includes(undefined) ? undefined : (parsed as Item[]).filter((entry) => entry !== '');
  },
  format: (items) => items.map((entry) => item.format(entry)).join('\n'),
});

export const oneOf = <const Choice extends string>(choices: readonly Choice[]): Kind<Choice> => ({
  expects: `one of ${choices.join(', ')}`,
  parse: (raw) => choices.find((choice) => choice === word(raw)),
  format: String,
});

/** Names of files, with or without `.md`, as a list or separated by commas. */
export const someOf = <const Choice extends string>(choices: readonly Choice[]): Kind<Choice[]> => ({
  expects: `"all", or a list from ${choices.join(', ')}`,
  parse(raw) {
    if (word(raw) === 'all') return [...choices];
    const names = typeof raw === 'string' ? raw.split(/[\s,]+/).filter(Boolean) : raw;
    return Array.isArray(names)
      ? listOf(oneOf(choices)).parse(names.map((name) => word(name).replace(/\.md$/, '')))
      : undefined;
  },
  format: (names) => names.join(', '),
});

export const folderByProject: Kind<Record<string, string>> = {
  expects: 'an object that maps project folders to folders',
  parse: (raw) =>
    isObject(raw) && Object.entries(raw).every(([key, value]) => folder.parse(key) && typeof value === 'string')
      ? (raw as Record<string, string>)
      : undefined,
  format: (folders) => JSON.stringify(folders),
};

/** Plain HTTP would expose a secret, except on this machine. */
export const serverAddress: Kind<string> = {
  expects: 'an https address',
  parse: (raw) =>
    /^(https:\/\/[\w.-]+|http:\/\/(?:127\.0\.0\.1|localhost|\[::1\]))(:\d+)?(?=(\/(open-apis\/?)?)?$)/.exec(
      word(raw),
    )?.[0],
  format: String,
};

export const pattern: Kind<string> = {
  expects: 'a regular expression',
  parse(raw) {
    try {
      return typeof raw === 'string' && new RegExp(raw.trim()) ? raw.trim() : undefined;
    } catch {
      return undefined;
    }
  },
  format: String,
};
