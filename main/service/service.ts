import { AGENTS, agentById } from '../../core/agents';
import type { Handlers, Reply } from '../../core/rules/api/contract';
import type { GaugedSession, SessionView, Snapshot } from '../../core/rules/api/snapshot';
import { MINUTE } from '../../core/rules/time';
import { causeOf } from '../../core/rules/values';
import { pathIn } from '../../core/store/files/home';
import type { Release } from '../../core/store/files/lock';
import { openLog } from '../../core/store/files/log';
import { statIfExists } from '../../core/store/files/read';
import { agentStatus, connect, disconnect, refreshFiles } from './agents/connections';
import { captureHandlers } from './capture';
import { Channels } from './channels/channels';
import { desktopChannel } from './channels/desktop';
import { larkChannel } from './channels/lark/channel';
import { LarkSecret } from './channels/lark/secret';
import { Compactions } from './compaction';
import { Histories } from './history/histories';
import { memoryHandlers } from './memory';
import { Notes } from './notes';
import { Projects } from './projects';
import type { Outcome } from './reminders/monitor';
import { Reminders } from './reminders/reminders';
import type { Context, ServiceOptions } from './runtime/context';
import { dispatch } from './runtime/dispatch';
import { AlreadyRunning, claimHome } from './runtime/instance';
import { Problems } from './runtime/problems';
import { Scheduler } from './runtime/scheduler';
import { FolderWatcher } from './runtime/watcher';
import { gauge } from './sessions/gauge';
import { SessionTracker } from './sessions/tracker';
import { LiveSettings } from './settings';
import { Upkeep } from './upkeep';

const RESCAN_EVERY = 10 * MINUTE;

/** The running product. It wires the parts together, and gives out snapshots. */
export class Service {
  readonly problems: Problems;
  private readonly context: Context;
  private readonly settings: LiveSettings;
  private readonly tracker: SessionTracker;
  private readonly upkeep: Upkeep;
  private readonly reminders: Reminders;
  private readonly histories: Histories;
  private readonly larkSecret: LarkSecret;
  private readonly handlers: Handlers;
  private readonly release: Release;
  private readonly listeners = new Set<(snapshot: Snapshot) => void>();
  private readonly scheduler = new Scheduler((isPeriodic) => void this.tick({ isPeriodic }));
  private readonly watcher = new FolderWatcher((folder, name) => {
    if (name?.endsWith('.tmp')) return;
    if (name) this.tracker.noteChange(folder, name);
    this.scheduler.request();
  });
  private sessions: GaugedSession[] = [];
  private published = '';
  private lastScan = { at: 0, roots: '' };
  private isScanning = true;
  private isStopped = false;

  /** Throws `AlreadyRunning` if this home has a service. */
  constructor(options: ServiceOptions, url?: string) {
    const { home, clock, host } = options;
    const problems = new Problems(openLog(home, 'service'));
    this.problems = problems;
    try {
      this.release = claimHome(home, { kind: host.kind, startedAt: clock(), url });
    } catch (error) {
      if (error instanceof AlreadyRunning) throw error;
      // Upkeep reports a home that cannot be written to.
      this.release = () => {};
    }
    const settings = new LiveSettings(options, problems);
    const context: Context = {
      ...options,
      problems,
      get settings() {
        return settings.current.values;
      },
      changed: () => this.scheduler.request(),
    };
    this.settings = settings;
    this.context = context;
    this.upkeep = new Upkeep(context);
    this.tracker = new SessionTracker(context);
    this.larkSecret = new LarkSecret(context);
    this.histories = new Histories(options.outDir, (id) => this.session(id));
    const compactions = new Compactions(context, (id) => this.session(id));
    const channels = new Channels(
      [desktopChannel(context, compactions), larkChannel(context, this.larkSecret)],
      problems,
    );
    this.reminders = new Reminders(context, channels, compactions);
    const projects = new Projects(context, () => this.sessions);
    this.handlers = {
      projects: () => projects.list(),
      ...memoryHandlers(context, projects),
      ...new Notes(context, projects).handlers,
      ...captureHandlers(context),
      snapshot: () => this.snapshot(),
      'problems.dismiss': ({ id }) => problems.dismiss(id),
      'agents.connect': ({ agent, addsStatusLine }) => connect(agentById(agent), context, { addsStatusLine }),
      'lark.secret': ({ secret }) => this.larkSecret.save(secret.trim()),
      'agents.disconnect': ({ agent }) => void disconnect(agentById(agent), context),
      ...settings.handlers,
      ...this.reminders.handlers,
      ...this.histories.handlers,
      ...compactions.handlers,
    };
  }

  /** Resolves once recent sessions are listed. Open ones are there at once. */
  async start(): Promise<void> {
    for (const agent of AGENTS) this.problems.guard(`files ${agent.id}`, () => refreshFiles(agent, this.context));
    this.scheduler.start();
    await this.tick({ isPeriodic: true });
  }

  /** Reads what changed and nudges if it is time. A periodic tick also looks for what watchers miss. */
  async tick({ isPeriodic = false } = {}): Promise<Outcome | undefined> {
    try {
      this.refresh(isPeriodic);
      if (await this.scanIfDue()) this.refresh(false);
      if (this.isStopped) return undefined;
      if (isPeriodic) this.upkeep.everyMinute();
      const outcome = await this.reminders.tick(this.sessions);
      this.problems.set('tick', undefined);
      return outcome;
    } catch (error) {
      this.problems.set('tick', causeOf(error));
      return undefined;
    } finally {
      this.publish();
    }
  }

  async call(method: unknown, input?: unknown): Promise<Reply> {
    const reply = await dispatch(this.handlers, method, input);
    this.scheduler.request();
    return reply;
  }

  subscribe(listener: (snapshot: Snapshot) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  snapshot(): Snapshot {
    const { context } = this;
    const { values, overrides } = this.settings.current;
    return {
      host: context.host.kind,
      isSample: statIfExists(pathIn(context.home, 'sampleMarker')) !== undefined,
      isScanning: this.isScanning,
      sessions: this.sessions.map((session) => this.reminders.view(session)),
      agents: AGENTS.map((agent) => agentStatus(agent, context, this.sessions)),
      settings: { values, overrides },
      larkSecret: this.larkSecret.place(),
      snoozedUntil: this.reminders.snoozedUntil,
      reminders: this.reminders.sent,
      problems: this.problems.list(),
    };
  }

  stop(): void {
    if (this.isStopped) return;
    this.isStopped = true;
    this.scheduler.stop();
    this.watcher.sync([]);
    this.histories.stop();
    this.listeners.clear();
    this.problems.guard('release', this.release);
  }

  private session(id: string): SessionView {
    const session = this.sessions.find((candidate) => candidate.id === id);
    if (!session) throw new Error('That session is no longer listed.');
    return this.reminders.view(session);
  }

  private refresh(checksAll: boolean): void {
    if (this.isStopped) return;
    const { home } = this.context;
    this.settings.reload();
    this.sessions = this.tracker.read({ checksAll }).map((session) => gauge(session, this.context));
    if (this.watcher.sync([home, pathIn(home, 'logs'), pathIn(home, 'live'), ...this.tracker.watchedFolders()]))
      this.scheduler.request();
    this.upkeep.reportHookFailure();
    this.publish();
  }

  private async scanIfDue(): Promise<boolean> {
    const scan = { at: this.context.clock(), roots: [...this.tracker.roots().keys()].join() };
    if (scan.roots === this.lastScan.roots && Math.abs(scan.at - this.lastScan.at) < RESCAN_EVERY) return false;
    this.lastScan = scan;
    await this.tracker.scan(() => this.isScanning && this.scheduler.request());
    this.isScanning = false;
    this.upkeep.nowAndThen();
    return true;
  }

  private publish(): void {
    if (this.isStopped) return;
    const snapshot = this.snapshot();
    const now = this.context.clock();
    const deadlines = this.reminders.deadlines(snapshot.sessions).filter((until) => until > now);
    this.scheduler.wakeIn(Math.min(...deadlines) - now);
    const serialized = JSON.stringify(snapshot);
    if (serialized === this.published) return;
    this.published = serialized;
    for (const listener of this.listeners) listener(snapshot);
  }
}
