import { expect, test } from 'vitest';
import { reminderMessage } from '../../../core/rules/messages/message';
import { DEFAULTS } from '../../../core/rules/settings/schema';
import timelines from '../../../testing/fixtures/nudge-scenarios.json';
import { sandbox } from '../../../testing/unit';
import { Problems } from '../runtime/problems';
import { gauge } from '../sessions/gauge';
import { NudgeMonitor } from './monitor';
import { NudgeState } from './state';

const START = Date.UTC(2026, 5, 1, 9);

test('all 35 timelines are here', () => {
  expect(timelines.scenarios).toHaveLength(35);
});

test.each(timelines.scenarios)('$id: $about', async ({ config, steps }) => {
  const { home } = sandbox();
  const { enabled, threshold_tokens, idle_ms, cooldown_ms } = { ...timelines.defaults, ...config };
  const settings = {
    ...DEFAULTS,
    'nudge.enabled': enabled,
    'nudge.token_threshold': threshold_tokens,
    'nudge.idle_ms': idle_ms,
    'nudge.cooldown_ms': cooldown_ms,
  };
  const world = { now: START, isQuiet: true, delivers: true };
  const sessions = new Map();
  const start = () =>
    new NudgeMonitor({ settings, clock: () => world.now }, new NudgeState(home, new Problems(() => {})));
  let monitor = start();
  let sent = [];
  const tick = () =>
    monitor.tick(
      [...sessions.values()].map((session) =>
        gauge({ activity: world.isQuiet ? 'idle' : 'working', ...session }, { settings }),
      ),
      async (reminders) => world.delivers && sent.push(reminderMessage(reminders)) > 0,
    );

  const operations = {
    measure: ({ session: id, tokens, stamp_ms, at_ms }) =>
      sessions.set(id, {
        id,
        activeAt: 0,
        ...sessions.get(id),
        contextTokens: tokens,
        measuredAt: START + (stamp_ms ?? at_ms),
      }),
    activity({ session: id }) {
      for (const session of sessions.values()) if (!id || session.id === id) session.activeAt = world.now;
    },
    set_quiet: ({ value }) => Object.assign(world, { isQuiet: value }),
    set_delivery: ({ value }) => Object.assign(world, { delivers: value === 'ok' }),
    end: ({ session: id }) => Object.assign(sessions.get(id), { activity: 'ended' }),
    restart() {
      monitor = start();
    },
    overlapping_ticks: async (step) => expect(await Promise.all([tick(), tick()])).toEqual(step.expect.outcomes),
    async tick({ at_ms, expect: { outcome, also = [], ...first } }) {
      sent = [];
      expect(await tick(), `at ${at_ms}`).toBe(outcome);
      expect(sent).toHaveLength(outcome === 'nudged' ? 1 : 0);
      if (outcome !== 'nudged') return;
      const named = [first, ...also];
      expect(sent[0].sessions).toEqual(named.map(({ session, tokens }) => ({ id: session, contextTokens: tokens })));
      for (const { session, rung, tokens } of named) {
        expect(sent[0].title).toContain(`[${rung}/4]`);
        expect(sent[0].body).toMatch(new RegExp(`“Session ${session}”.* ${tokens.toLocaleString('en-US')} tokens`));
      }
    },
  };
  for (const step of steps) {
    world.now = START + step.at_ms;
    await operations[step.op](step);
  }
});
