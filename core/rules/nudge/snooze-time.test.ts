import { expect, test } from 'vitest';
import { snoozeEnd } from './snooze-time';

const at = (day, hour, minute = 0) => new Date(2026, 0, day, hour, minute).getTime();

test.each([
  [['30m', '30 Min', 'for half an hour', '0.5h'], at(10, 10, 30)],
  [['1h30', '1h30m', '90 minutes', '1 hour and 30 minutes', 'until 11:30'], at(10, 11, 30)],
  [['an hour', 'until 11', 'till 11am'], at(10, 11)],
  [['until 5pm', 'until 17:00'], at(10, 17)],
  [['tomorrow', 'until tomorrow', 'until 9am'], at(11, 9)],
  [['until tomorrow at 14:00', 'until 2pm tomorrow'], at(11, 14)],
  [['until 12am'], at(11, 0)],
  [['a week', '7 days', '1w'], at(17, 10)],
  [['off', 'OFF', '0'], 0],
  [['', '30', '-1h', '31 days', '0m', 'until 25:00', 'until 13pm', '2 parsecs', 'constructor'], undefined],
])('%j', (forms, end) => expect(forms.map((typed) => snoozeEnd(typed, at(10, 10)))).toEqual(forms.map(() => end)));
