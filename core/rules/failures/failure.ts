// What can go wrong, as a code and its facts. These are stored and passed between layers; explain.ts has the words.

export const SYSTEM_ERRORS = ['ENOSPC', 'EDQUOT', 'EROFS', 'EACCES', 'EPERM', 'EISDIR', 'ENOTDIR', 'ENOENT'] as const;

type Nothing = Record<never, never>;
type At = { path: string };
type Because = { cause: Failure };

export interface Facts {
  /** A bug. Its stack is in the log. */
  unexpected: { message: string };
  /** Words that were made elsewhere: by another program, an earlier Tidemark or the command line. */
  quoted: { text: string };
  several: { failures: Failure[] };

  system: { errno: (typeof SYSTEM_ERRORS)[number]; path?: string };
  'about-file': At & Because;
  'not-utf8': At;
  'not-a-file': At;
  'file-too-large': At & { bytes: number; limit: number };
  'bad-json': At & { syntax: string; line?: number };
  'not-an-object': At & { key?: string };
  'newer-format': At;
  'state-damaged': At & { keptAs?: string };
  'edited-meanwhile': At;
  'lock-held': { lock: string };
  'home-unwritable': Because;
  'build-missing': At;
  'not-started': { command: string };
  'background-failed': Because & { at: number };

  'setting-invalid': { key: string; variable?: string; expects: string; using: unknown };
  'setting-repeated': { key: string };
  'setting-unknown': { key: string };
  'settings-unreadable': Because & { hasLastGood: boolean };
  'value-invalid': { expects: string };
  'setting-overridden': { variable: string };
  'sidecar-path-ignored': { variable: string };

  'no-such-method': Nothing;
  'invalid-input': { method: string; fields: string[] };
  'unknown-sender': Nothing;
  'server-lost': Nothing;
  'port-in-use': { port: number };
  'already-running': { pid?: number; url?: string };
  stopped: Nothing;
  'window-crashed': { reason: string };
  'not-opened': At & { detail: string };

  'unknown-agent': { id: string };
  'hook-input': { lacks: string };
  'hook-does-not-run': { command: string; detail?: string };
  'not-ours': At;
  'files-missing': At;
  'not-enabled': At;
  'hooks-off': At & { key: string };
  'runtime-gone': At;
  'hooks-silent': Nothing;

  'session-unlisted': Nothing;
  'session-closed': Nothing;
  'no-project': Nothing;
  'project-unknown': Nothing;
  'never-on-request': { agent: string };
  'out-of-reach': { agent?: string; sinceVersion?: string; reloadCommand?: string };
  headless: { agent: string };
  'agent-refused': { agent: string; detail: string };
  'mid-turn': Nothing;
  'nothing-to-compact': Nothing;
  'already-compacting': Nothing;
  'request-expired': Nothing;
  'request-withdrawn': { command?: string };
  'outcome-unknown': Nothing;
  'not-compacted': Because;

  'handoff-empty': Nothing;
  'handoff-too-large': Nothing;
  'handoff-unknown': { name: string };
  'handoff-undelivered': { keptAs: string };
  'handoff-switched-off': Nothing;
  'handoff-does-not-fit': { bytes: number };
  'memory-over-cap': { agent: string; cap: number };
  'memory-not-tended': Because & { project: string };
  'pin-empty': Nothing;
  'pin-too-long': { limit: number };
  'pins-do-not-fit': { bytes: number; budget: number };
  'pin-unknown': Nothing;

  'note-gone': Nothing;
  'note-cut-short': Nothing;
  'bad-front-matter': { detail: string };
  'notes-unreadable': Because;
  'look-in-trash': At;
  'note-name-taken': { keptAs: string };
  'transcript-deleted': At;
  'tool-failed': { command: string; detail: string };

  'drafting-off': Nothing;
  'needs-session-key': Nothing;
  'over-daily-limit': { limit: number };
  'not-on-path': { command: string };
  'model-timeout': { ms: number };
  'model-error': { agent: string; detail: string };
  'model-unusable': { command: string; detail: string };
  'not-a-note': { field?: string };
  'model-declined': Nothing;

  'no-channel': Nothing;
  'channel-unknown': { id: string };
  'not-sent': Because & { channel: 'desktop' | 'lark' };
  'no-notifications': Nothing;
  'notify-send-missing': Nothing;
  'notification-unanswered': Nothing;
  'lark-incomplete': { missing: ('appId' | 'appSecret' | 'owner')[] };
  'lark-unreachable': { host: string; errno?: string };
  'lark-refused': { status: number; larkCode?: number; retryAfterMs?: number };
  'keyring-locked': Nothing;
}

export type Failure = { [Code in keyof Facts]: { code: Code } & Facts[Code] }[keyof Facts];

/** Takes note of something that went wrong while the work went on. */
export type ReportFailure = (failure: Failure) => void;

export const allOf = (failures: readonly Failure[]): Failure | undefined =>
  failures.length > 1 ? { code: 'several', failures: [...failures] } : failures[0];
