// What the service shows. The window and the tray are drawn from this alone.
import type { Report } from '../live/protocol';
import type { NudgeStatus } from '../nudge/decide';
import type { Session } from '../sessions/session';
import type { AutoCompact, Threshold } from '../sessions/threshold';
import type { ResolvedSettings } from '../settings/resolve';
import type { Message } from '../wording/reminders';

export interface GaugedSession extends Session {
  /** Set for any agent but the usual one. */
  agentLabel?: string;
  threshold: Threshold;
  autoCompact?: AutoCompact;
  report?: Report;
}

/** A compaction that Tidemark is asking for. */
export type Compacting =
  { phase: 'countdown'; endsAt: number } | { phase: 'running' } | { phase: 'failed'; cause: string };

export interface SessionView extends GaugedSession {
  nudge: NudgeStatus;
  isMuted: boolean;
  isSnoozed: boolean;
  compacting?: Compacting;
  compactsWhenIdle?: boolean;
}

export type StatusLineOwner = 'nobody' | 'tidemark' | 'user';
export type SecretPlace = 'none' | 'environment' | 'keyring' | 'file';

export interface AgentStatus {
  id: string;
  label: string;
  isConnected: boolean;
  /** What connecting changes. */
  changes: string[];
  /** The latest hook since it was connected. */
  lastHookAt?: number;
  statusLine?: StatusLineOwner;
  fault?: string;
}

/** The app's own copy of a reminder, because a notification may never be seen. */
export interface Reminder extends Message {
  at: number;
  isDelivered: boolean;
  isDismissed?: boolean;
}

export interface Problem {
  id: string;
  message: string;
}

export interface Snapshot {
  host: 'desktop' | 'server';
  isSample: boolean;
  isScanning: boolean;
  sessions: SessionView[];
  agents: AgentStatus[];
  settings: Omit<ResolvedSettings, 'warnings'>;
  larkSecret: SecretPlace;
  snoozedUntil?: number;
  reminders: Reminder[];
  problems: Problem[];
}
