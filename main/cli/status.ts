import type { SessionView } from '../../core/rules/api/snapshot';
import { formatExact, oneLine, plural } from '../../core/rules/format';
import { isOpen, sessionLabel } from '../../core/rules/sessions/session';
import { toIso } from '../../core/rules/time';
import { explainSession, sizeLabel, thresholdWarning } from '../../core/rules/wording/session';
import { runningInstance } from '../service/runtime/instance';
import type { Command } from './command';
import { readSessions } from './sessions';

const CLOSED_SHOWN = 5;
const INDENT = ' '.repeat(13);

function describe(session: SessionView, now: number): string {
  const place = [session.project?.name, session.branch, session.id.slice(0, 8)].filter(Boolean).join(' · ');
  const lines = [
    `${sessionLabel(session)}  (${oneLine(place)})`,
    explainSession(session, now),
    thresholdWarning(session),
  ];
  return `${sizeLabel(session, formatExact).padStart(11)}  ${lines.filter(Boolean).join(`\n${INDENT}`)}`;
}

// Spelled out, because programs depend on it and the snapshot is free to change.
const toJson = (session: SessionView, now: number): object => ({
  id: session.id,
  contextTokens: session.contextTokens,
  state: session.state,
  nudge: session.nudge.reason,
  remindersSent: session.nudge.rungs,
  explanation: explainSession(session, now),
  activity: session.activity,
  activeAt: toIso(session.activeAt),
  agent: session.agent ?? null,
  title: session.title ?? null,
  project: session.project?.root ?? null,
  branch: session.branch ?? null,
  threshold: session.threshold,
  autoCompact: session.autoCompact ?? null,
});

export const status: Command = {
  takes: '[SESSION]',
  summary: 'List open and recent sessions',
  details: 'The fullest comes first. Cost, cache and rate limits are shown where the agent reports them.',
  flags: {
    all: { help: `List every session of the last 7 days, and not only ${CLOSED_SHOWN} of those that have ended` },
  },
  examples: { status: 'See how full each session is', 'status checkout --json': 'Get one session’s figures' },
  async run(invocation) {
    const sessions = await readSessions(invocation);
    const now = invocation.clock();
    const instance = runningInstance(invocation.home);
    const isRunning = instance !== undefined;
    const shown = invocation.flags.all ? sessions : sessions.slice(0, sessions.filter(isOpen).length + CLOSED_SHOWN);
    const lines = [
      ...shown.map((session) => describe(session, now)),
      sessions.length === 0 && 'No sessions in the last 7 days.',
      sessions.length > shown.length && `\n--all shows ${plural(sessions.length - shown.length, 'more session')}.`,
      instance?.url && `\nDashboard: ${instance.url}`,
      !isRunning && '\nTidemark is not running, so no reminders are being sent.',
    ];
    return {
      text: lines.filter(Boolean).join('\n'),
      json: { isRunning, sessions: sessions.map((session) => toJson(session, now)) },
    };
  },
};
