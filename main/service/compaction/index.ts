import type { Handlers } from '../../../core/rules/api/contract';
import type { Compacting, SessionView } from '../../../core/rules/api/snapshot';
import { canCompactNow } from '../../../core/rules/live/readiness';
import type { Session } from '../../../core/rules/sessions/session';
import { SECOND } from '../../../core/rules/time';
import { causeOf } from '../../../core/rules/values';
import { expandPath } from '../../../core/store/files/home';
import { projectOf } from '../../../core/store/projects/identify';
import { requestCompaction } from '../../../core/store/sessions/request';
import { saveSetting } from '../../../core/store/settings/save';
import type { Context } from '../runtime/context';

// Later than this, as after sleep, the user has long forgotten the announcement.
const LATEST_START = 30 * SECOND;
const PROJECTS = 'compact.auto_projects';

/** Compactions that Tidemark asks for, at a click or after a countdown. A restart forgets, and so cancels, them. */
export class Compactions {
  /** Each is about the session as it was at `activeAt`, and lapses when that moves. */
  private readonly states = new Map<string, Compacting & { activeAt: number; isAnnounced?: boolean }>();

  constructor(
    private readonly context: Context,
    private readonly sessionById: (id: string) => SessionView,
  ) {}

  readonly handlers: Handlers<'compact.'> = {
    'compact.now': ({ sessionId }) => this.run(this.sessionById(sessionId)),
    'compact.cancel': ({ sessionId }) => this.cancel(sessionId),
    'compact.auto': ({ sessionId, isOn }) => {
      const { project } = this.sessionById(sessionId);
      if (!project) throw new Error('This session has no project.');
      const others = this.context.settings[PROJECTS].filter((folder) => this.rootOf(folder) !== project.root);
      saveSetting(this.context.home, PROJECTS, isOn ? [...others, project.root] : others);
    },
  };

  stateOf(id: string): Compacting | undefined {
    return this.states.get(id);
  }

  isAutomatic({ project }: Session): boolean {
    return this.context.settings[PROJECTS].some((folder) => this.rootOf(folder) === project?.root);
  }

  /** It can be cancelled from the first moment, but cannot fire until some channel has delivered its announcement. */
  async countDown({ id, activeAt }: Session, announce: () => Promise<boolean>): Promise<boolean> {
    const { clock, settings } = this.context;
    const countdown = (): Compacting => ({ phase: 'countdown', endsAt: clock() + settings['compact.countdown_ms'] });
    const pending = { ...countdown(), activeAt };
    this.states.set(id, pending);
    this.context.changed();
    const isDelivered = await announce();
    if (this.states.get(id) !== pending) return isDelivered;
    if (isDelivered) this.states.set(id, { ...countdown(), activeAt, isAnnounced: true });
    else this.states.delete(id);
    return isDelivered;
  }

  cancel(id: string): void {
    if (this.states.get(id)?.phase === 'countdown') this.states.delete(id);
    this.context.changed();
  }

  /** Cancels the countdowns that anything has disturbed, and starts those that are over. */
  advance(sessions: readonly SessionView[]): void {
    const now = this.context.clock();
    for (const [id, state] of this.states) {
      const session = sessions.find((candidate) => candidate.id === id);
      if (state.phase === 'running') continue;
      if (session?.activeAt !== state.activeAt) this.states.delete(id);
      else if (state.phase !== 'countdown' || !state.isAnnounced) continue;
      else if (!this.isStillWanted(session) || now - state.endsAt > LATEST_START) this.states.delete(id);
      else if (now >= state.endsAt) this.run(session).catch(() => {});
    }
  }

  /** The outcome is also kept with the session, for whoever started it from outside the window. */
  async run(session: SessionView): Promise<void> {
    const { id, activeAt } = session;
    if (this.states.get(id)?.phase === 'running') throw new Error('It is being compacted already.');
    this.states.set(id, { phase: 'running', activeAt });
    this.context.changed();
    try {
      await requestCompaction(this.context.home, session);
      this.states.delete(id);
    } catch (error) {
      this.states.set(id, { phase: 'failed', cause: causeOf(error), activeAt: this.sessionById(id).activeAt });
      throw error;
    } finally {
      this.context.changed();
    }
  }

  private isStillWanted(session: SessionView): boolean {
    const isHeld = ['disabled', 'muted', 'snoozed', 'quiet-hours'].includes(session.nudge.reason);
    return !isHeld && session.activity === 'idle' && canCompactNow(session) && this.isAutomatic(session);
  }

  private rootOf(folder: string): string {
    return projectOf(expandPath(folder, this.context.env)).root;
  }
}
