import { localTime } from '../time';

/** When the quiet hours ("22:00-08:00", local time) that hold `now` end, if any do. */
export function quietUntil(hours: string, now: number): number | undefined {
  const [from, to] = hours.split('-');
  if (!from || !to) return undefined;
  const time = localTime(now);
  const isQuiet = from < to ? time >= from && time < to : time >= from || time < to;
  if (!isQuiet) return undefined;
  const end = new Date(now);
  if (time >= to) end.setDate(end.getDate() + 1);
  return end.setHours(Number(to.slice(0, 2)), Number(to.slice(3)), 0, 0);
}
