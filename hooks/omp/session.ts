import { basename } from 'node:path';
import { ompFormat, sessionIdOf } from '../../core/agents/omp/format';
import type { OmpInstall } from '../../core/agents/omp/install';
import { startDetached } from '../../core/files/detach';
import type { Log } from '../../core/files/log';
import { processStart } from '../../core/files/process';
import { statIfExists } from '../../core/files/read';
import type { StartSource } from '../../core/memory/sections';
import { previewStart, recordStart } from '../../core/memory/start';
import { noteTitles } from '../../core/memory/store';
import type { Observation } from '../../core/sessions/record';
import { sizesOf } from '../../core/transcript/measure';
import { findPlace } from '../place';
import { queueCapture } from '../queue-capture';
import { recordObservation } from '../record';
import type { OmpContext } from './api';

const SUMMARISER_TITLE_BYTES = 1500;

/** One session in an OMP process. */
export class OmpSession {
  /** The start whose memory has not been given yet. Only a prompt can carry it to the model. */
  pendingStart?: StartSource;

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
    recordObservation(this.host.home, this.host.log, this.id, {
      ...(measures && this.isOnDisk ? sizesOf(this.path, ompFormat) : {}),
      ...change,
      at: Date.now(),
      agent: 'omp',
      transcriptPath: this.path,
      cwd,
      window: model?.contextWindow,
      pid: process.pid,
      pidStart: processStart(process.pid),
      isHeadless: !hasUI,
    });
  }

  takeMemory(): string {
    const source = this.pendingStart;
    if (!source) return '';
    this.pendingStart = undefined;
    const place = findPlace({ ...this.host, cwd: this.context.cwd });
    const preview = previewStart(place, source, this.id);
    recordStart(place, { sessionId: this.id, source, at: Date.now(), isInteractive: this.context.hasUI }, preview);
    return preview.text;
  }

  summariserContext(): string[] {
    const titles = noteTitles(findPlace({ ...this.host, cwd: this.context.cwd }), SUMMARISER_TITLE_BYTES);
    return titles ? [`This project has saved notes with these titles. Name any that bear on the work:\n${titles}`] : [];
  }

  capture(trigger: 'compact' | 'end', summary?: string): void {
    const { home, worker } = this.host;
    const { cwd, model, hasUI } = this.context;
    const { PATH, PI_CODING_AGENT_DIR, PI_CONFIG_DIR, OMP_PROFILE } = process.env;
    const env = { PATH, PI_CODING_AGENT_DIR, PI_CONFIG_DIR, OMP_PROFILE };
    const session = {
      agent: 'omp',
      sessionId: this.id,
      transcriptPath: this.path,
      cwd,
      model: model && `${model.provider}/${model.id}`,
    };
    if (queueCapture(home, { ...session, trigger, summary, env, at: Date.now(), isHeadless: !hasUI }))
      startDetached([...worker, home], process.env);
  }
}
