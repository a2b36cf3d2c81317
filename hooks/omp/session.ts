import { basename } from 'node:path';
import { sizesOf } from '../../core/agents/jsonl/measure';
import { isFreshStart, isStep, shakenFrom } from '../../core/agents/omp/branch';
import { contextTokens, ompFormat, sessionIdOf } from '../../core/agents/omp/format';
import type { OmpInstall } from '../../core/agents/omp/install';
import { OMP } from '../../core/agents/omp/profile';
import { ompSource } from '../../core/agents/omp/source';
import { clearedOf } from '../../core/jobs/capture/cleared';
import { queueCapture } from '../../core/jobs/capture/queue';
import { causeOf, Failed } from '../../core/rules/failures/failed';
import { newPinsNotice, summariserFocus, summariserNotes } from '../../core/rules/for-model/pins';
import { answerRequest } from '../../core/rules/live/protocol';
import type { StartSource } from '../../core/rules/memory/sections';
import type { Injection, Method } from '../../core/rules/sessions/events';
import type { Observation } from '../../core/rules/sessions/record';
import { asObject, type Json } from '../../core/rules/values';
import { pinsDidNotFollow } from '../../core/rules/wording/memory';
import { startDetached } from '../../core/store/files/detach';
import { attempt, type Log } from '../../core/store/files/log';
import { processStart } from '../../core/store/files/process';
import { statIfExists } from '../../core/store/files/read';
import { type Cleared, ownPins } from '../../core/store/memory/cleared';
import { noteTitles, pinsForSummariser } from '../../core/store/memory/files';
import { previewStart, recordStart } from '../../core/store/memory/start';
import { locate } from '../../core/store/projects/folders';
import type { Place } from '../../core/store/projects/projects';
import { branchOf } from '../../core/store/projects/worktrees';
import { liveFiles, ownMailbox, takeNewPins, writeReport } from '../../core/store/sessions/live';
import { logInjection } from '../../core/store/sessions/log';
import { recordObservation } from '../../core/store/sessions/records';
import { findPlace } from '../place';
import type { OmpContext } from './api';

const SUMMARISER_TITLE_BYTES = 1500;

/** One session in an OMP process. */
export class OmpSession {
  /** The start whose memory has not been given yet. Only a prompt can carry it to the model. */
  pendingStart?: StartSource;
  /** The session that /new ended to begin this one. */
  cleared?: Cleared;
  isAutoCompacting = false;
  /** What the user has yet to be told of the last compaction, or of pins that did not follow. */
  pendingLine?: string;
  /** Of the compaction that is being made on request. OMP takes a focus or a method, but not both. */
  private focus?: string;
  private seen?: { id: unknown; shaken: number };

  private constructor(
    readonly host: OmpInstall & { log: Log },
    readonly id: string,
    readonly path: string,
    public context: OmpContext,
  ) {}

  /** Undefined for a subagent, and for a session that is not saved. */
  static of(host: OmpSession['host'], context: OmpContext): OmpSession | undefined {
    const [id, path] = [context.sessionManager.getSessionId(), context.sessionManager.getSessionFile()];
    return path && sessionIdOf(basename(path)) === id ? new OmpSession(host, id, path, context) : undefined;
  }

  get isOnDisk(): boolean {
    return statIfExists(this.path) !== undefined;
  }

  record(change: Partial<Observation>, { measures = false } = {}): void {
    const { cwd, model, hasUI } = this.context;
    const observation = {
      ...(measures && this.isOnDisk ? sizesOf(this.path, ompFormat) : {}),
      ...change,
      at: Date.now(),
      agent: OMP.id,
      transcriptPath: this.path,
      cwd,
      window: model?.contextWindow,
      pid: process.pid,
      pidStart: processStart(process.pid),
      isHeadless: !hasUI,
    };
    recordObservation(this.host.home, this.id, () => observation, this.host.log.warn);
  }

  /**
   * The end of the branch in use, newest first, back to the first row that passes. It need not be the branch that the
   * file ends with.
   */
  rowsBackTo(isWanted: (row: Json) => unknown): { row: Json; since: Json[] } {
    const rows = this.context.sessionManager;
    // A damaged file may link in a circle.
    const since = new Set<Json>();
    for (let row = rows.getLeafEntry(); row && !since.has(row); row = rows.getEntry(String(row.parentId))) {
      if (isWanted(row)) return { row, since: [...since] };
      since.add(row);
    }
    return { row: {}, since: [...since] };
  }

  private sizeRow(): Json {
    return this.rowsBackTo((row) => isFreshStart(row) || contextTokens(row.message)).row;
  }

  size(): number | null {
    const row = this.sizeRow();
    return shakenFrom(row) ? null : (contextTokens(row.message) ?? null);
  }

  /** No event tells of /shake or /clear, and after either the last reply's size is wrong. */
  noticeRoomMade(): void {
    const row = this.sizeRow();
    const [before, now] = [this.seen, { id: row.id, shaken: shakenFrom(row) }];
    this.seen = now;
    if (before?.id === now.id && before?.shaken === now.shaken) return;
    if (row.type === 'reset_boundary') this.restate();
    else if (now.shaken) this.recordCompaction('trim');
  }

  recordCompaction(method: Method): void {
    const isAutomatic = this.isAutoCompacting;
    const isMidTask = asObject(this.rowsBackTo(isStep).row.message).role === 'toolResult';
    const prelude = isAutomatic ? { isMidTask } : undefined;
    this.record({ hasCompacted: true, isTrim: method === 'trim', isAutomatic, prelude });
  }

  /** Logs a text that is on its way to the model, and gives it back whatever happens. */
  injecting(kind: Injection, text: string, key?: string): string {
    attempt(this.host.log, () => logInjection(this.host.home, this.id, kind, text, key));
    return text;
  }

  restate(): void {
    const row = this.sizeRow();
    this.seen = { id: row.id, shaken: shakenFrom(row) };
    this.record({ restated: { at: Date.now(), tokens: this.size() } });
  }

  get place(): Place {
    return findPlace({ ...this.host, cwd: this.context.cwd });
  }

  /** OMP's rows do not have it. */
  get branch(): string | undefined {
    const { root, worktreeName } = locate(this.context.cwd);
    return branchOf(root, worktreeName);
  }

  /** Tells the app that this session answers requests. Of the other figures, OMP gives an extension only the cost. */
  announce(): void {
    const { cost } = this.context.sessionManager.getUsageStatistics();
    writeReport(this.host.home, this.id, { takesFocus: true, costUsd: cost || undefined });
  }

  answerRequest(): Promise<void> {
    // Only the text summariser reads pins and a focus, so it is chosen when there are any.
    const compact = (method: Method, focus?: string): Promise<void> =>
      new Promise<void>((resolve, reject) => {
        if (method === 'trim') throw new Failed({ code: 'trim-unsafe' });
        this.focus = focus;
        const mode = focus || pinsForSummariser(this.place, this.id) ? 'soft' : undefined;
        const refused = (error: unknown): void =>
          reject(new Failed({ code: 'agent-refused', agent: OMP.label, detail: causeOf(error) }));
        this.context.compact({ mode, onError: refused }).then(resolve, refused);
      }).finally(() => {
        this.focus = undefined;
      });
    return answerRequest(ownMailbox(this.host.home, this.id), liveFiles, {
      now: Date.now,
      isBusy: () => !this.context.isIdle(),
      size: () => this.size(),
      restate: () => this.restate(),
      compact,
    });
  }

  /** Takes the place of a session that the user has left for a new one. */
  succeed(previous: OmpSession, at: number): void {
    // One that was never prompted has only passed on what it was left.
    const isUnused = previous.pendingStart === 'clear' && previous.cleared;
    this.cleared = isUnused || clearedOf(this.host, ompSource, previous, at);
    const pins = ownPins(this.place, previous.id);
    if (pins.length > 0) this.pendingLine = pinsDidNotFollow(pins, '/tidemark-pin');
  }

  /** What goes with the next prompt: a start's memory, or else pins made since. */
  takeMemory(): string {
    const source = this.pendingStart;
    if (!source) return this.injecting('pins', newPinsNotice(takeNewPins(this.host.home, this.id)));
    this.pendingStart = undefined;
    const { place } = this;
    const preview = previewStart(place, source, this.id, { cleared: source === 'clear' ? this.cleared : undefined });
    recordStart(place, { sessionId: this.id, source, at: Date.now(), isInteractive: this.context.hasUI }, preview);
    return preview.text;
  }

  summariserContext(): string[] {
    const { place } = this;
    const notes = summariserNotes(noteTitles(place, SUMMARISER_TITLE_BYTES));
    const own = [pinsForSummariser(place, this.id), notes].map((text) => this.injecting('summariser', text));
    return [summariserFocus(this.focus), ...own].filter(Boolean);
  }

  capture(trigger: 'compact' | 'end', summary?: string, at = Date.now()): void {
    const { home, worker } = this.host;
    const { cwd, model, hasUI } = this.context;
    const session = {
      sessionId: this.id,
      transcriptPath: this.path,
      cwd,
      branch: this.branch,
      model: model && `${model.provider}/${model.id}`,
    };
    if (queueCapture(home, ompSource, { ...session, trigger, summary, at, isHeadless: !hasUI }, process.env))
      startDetached([...worker, home], process.env);
  }
}
