// What the tray shows for a snapshot, apart from Electron.
import type { Intent } from '../../core/rules/api/contract';
import { sessionRoute } from '../../core/rules/api/routes';
import type { SessionView, Snapshot } from '../../core/rules/api/snapshot';
import { formatDuration, oneLine } from '../../core/rules/format';
import { canCompactNow } from '../../core/rules/live/readiness';
import { isOpen, sessionLabel } from '../../core/rules/sessions/session';
import { DAY, HOUR, localTime } from '../../core/rules/time';
import { byFullness, fullness, isHeavy, sizeLabel } from '../../core/rules/wording/session';

const TOP_SESSIONS = 5;
const LEVELS = 16;

export type Choice = { route?: string } | Intent | 'quit';
export type Item = { label: string; intent?: Choice; submenu?: Item[] } | 'separator';

export interface TrayModel {
  level: number;
  isHeavy: boolean;
  title: string;
  tooltip: string;
  menu: Item[];
}

const nameOf = (session: SessionView): string =>
  [oneLine(sessionLabel(session), 36), session.project && oneLine(session.project.name, 20)]
    .filter(Boolean)
    .join(' · ');

function snoozeItem(snoozedUntil: number | undefined): Item {
  const snooze = (label: string, ms: number): Item => ({ label, intent: { method: 'nudge.snooze', input: { ms } } });
  if (snoozedUntil) return snooze(`Resume reminders (snoozed until ${localTime(snoozedUntil)})`, 0);
  return {
    label: 'Snooze reminders',
    submenu: [HOUR, 4 * HOUR, DAY].map((ms) => snooze(`For ${formatDuration(ms)}`, ms)),
  };
}

function compactItems(sessions: readonly SessionView[]): Item[] {
  const cancel = (session: SessionView): Item => ({
    label: `Cancel compacting ${nameOf(session)}`,
    intent: { method: 'compact.cancel', input: { sessionId: session.id } },
  });
  const compact = (session: SessionView): Item => ({
    label: nameOf(session),
    intent: { method: 'compact.now', input: { sessionId: session.id, tokens: session.contextTokens ?? undefined } },
  });
  const counting = sessions.filter(({ compacting }) => compacting?.phase === 'countdown');
  const ready = sessions
    .filter((session) => canCompactNow(session) && session.compacting?.phase !== 'running')
    .map(compact);
  return [...counting.map(cancel), ...(ready.length > 0 ? [{ label: 'Compact now', submenu: ready }] : [])];
}

export function trayModel(snapshot: Snapshot): TrayModel {
  const top = snapshot.sessions.filter(isOpen).sort(byFullness).slice(0, TOP_SESSIONS);
  const [fullest] = top;
  const rows = top.map(
    (session): Item => ({
      label: `${sizeLabel(session)}   ${nameOf(session)}`,
      intent: { route: sessionRoute(session.id) },
    }),
  );
  const needsAttention = snapshot.problems.length > 0 || snapshot.agents.some((agent) => agent.failure);
  const app = snapshot.isSample ? 'Tidemark (samples)' : 'Tidemark';
  return {
    level: fullest ? Math.min(1, Math.ceil(fullness(fullest) * LEVELS) / LEVELS) : 0,
    isHeavy: top.some(isHeavy),
    title: fullest?.contextTokens ? sizeLabel(fullest) : '',
    tooltip: `${app}: ${fullest ? `${sizeLabel(fullest)}, ${nameOf(fullest)}` : 'no open sessions'}`,
    menu: [
      ...(rows.length > 0 ? rows : [{ label: 'No open sessions' }]),
      'separator',
      ...compactItems(top),
      snoozeItem(snapshot.snoozedUntil),
      'separator',
      { label: needsAttention ? `Open ${app} (needs attention)` : `Open ${app}`, intent: {} },
      { label: 'Settings', intent: { route: 'settings' } },
      { label: 'Quit', intent: 'quit' },
    ],
  };
}
