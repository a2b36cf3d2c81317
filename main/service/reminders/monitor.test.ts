import { expect, test } from 'vitest';
import { DEFAULTS } from '../../../core/rules/settings/schema';
import { reminderMessage } from '../../../core/rules/wording/reminders';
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
      async (reminder, { id }) => world.delivers && sent.push(reminderMessage({ ...reminder, sessionId: id })) > 0,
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
    async tick({ at_ms, expect: { outcome, rung, session, tokens } }) {
      sent = [];
      expect(await tick(), `at ${at_ms}`).toBe(outcome);
      const message = () => ({
        sessionId: session,
        title: expect.stringContaining(`[${rung}/4]`),
        body: expect.stringContaining(` ${tokens.toLocaleString('en-US')} tokens`),
      });
      expect(sent).toMatchObject(outcome === 'nudged' ? [message()] : []);
    },
  };
  for (const step of steps) {
    world.now = START + step.at_ms;
    await operations[step.op](step);
  }
});
