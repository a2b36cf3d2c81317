import { duration } from '../settings/kinds';
import { SECOND } from '../time';

const LENGTH = duration(SECOND);
const MORNING = 9;
const UNTIL = /^(?:until|till?) (?:(tomorrow) )?(?:at )?(\d{1,2})(?::([0-5]\d))? ?(am|pm)?(?: (tomorrow))?$/;

function localMoment(now: number, days: number, hour: number, minute = 0): number {
  const date = new Date(now);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days, hour, minute).getTime();
}

function nextTimeOfDay(text: string, now: number): number | undefined {
  const [, before, digits, minutes = '0', half, after] = UNTIL.exec(text) ?? [];
  if (!digits || Number(digits) > (half ? 12 : 23)) return undefined;
  const hour = half ? (Number(digits) % 12) + (half === 'pm' ? 12 : 0) : Number(digits);
  const today = localMoment(now, 0, hour, Number(minutes));
  return today > now && !before && !after ? today : localMoment(now, 1, hour, Number(minutes));
}

/** When a snooze ends, from words such as "2h", "an hour" or "until 14:00". Zero for "off". */
export function snoozeEnd(typed: string, now: number): number | undefined {
  const text = typed.trim().toLowerCase().replace(/\s+/g, ' ');
  if (/^(off|end|stop|cancel|0)$/.test(text)) return 0;
  if (/^((until|till?) )?tomorrow$/.test(text)) return localMoment(now, 1, MORNING);
  const length = text
    .replace(/^for /, '')
    .replace('half an hour', '30 min')
    .replace(/^an? /, '1 ')
    .replace(' and ', ' ')
    .replace(/^(\d+ ?h[0-5]\d)$/, '$1m')
    .replace(/(\d+) ?(w|weeks?)\b/, (_, weeks) => `${weeks * 7}d`);
  const ms = LENGTH.clarify?.(length) ? undefined : LENGTH.parse(length);
  return ms ? now + ms : nextTimeOfDay(text, now);
}
