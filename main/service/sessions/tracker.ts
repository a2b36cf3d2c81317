import { isAbsolute, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Agent } from '../../../core/agents/common/agent';
import type { SessionRecord } from '../../../core/rules/sessions/record';
import type { GaugedSession, Project, Sources } from '../../../core/rules/sessions/session';
import { isOpen, mergeSession } from '../../../core/rules/sessions/session';
import type { Clock } from '../../../core/rules/time';
import { DAY } from '../../../core/rules/time';
import type { Surroundings } from '../../../core/store/files/home';
import { isFromHere } from '../../../core/store/files/process';
import { projectOf } from '../../../core/store/projects/identify';
import { hasDied } from '../../../core/store/sessions/records';
import type { Problems } from '../runtime/problems';
import { gauge } from './gauge';
import type { Hooked } from './hooked';
import { HookedSessions } from './hooked';
import { Names } from './names';
import type { Located } from './transcripts';
import { keyOf, Transcripts } from './transcripts';

const RECENT = 7 * DAY;
const MAX_RECENT = 200;
const LISTED_PER_TURN = 500;
const READ_PER_TURN = 10;

type Given = Surroundings & { agents: readonly Agent[]; clock: Clock; problems: Problems };
type Known = Sources & Hooked;

/** Merges what hooks have said, the agents' lists of running sessions, and their storage. It only reads. */
export class SessionTracker {
  private readonly transcripts = new Transcripts();
  private readonly names = new Names();
  private readonly hooked: HookedSessions;
  private readonly changes = new Map<string, [folder: string, name: string]>();
  private readonly projects = new Map<string, Project>();
  /** Roots that hooks have named. They stay known after their sessions end. */
  private readonly learnedRoots = new Map<string, Agent>();
  private located: Located[] = [];

  constructor(private readonly given: Given) {
    this.hooked = new HookedSessions(given);
  }

  get needsAdopting(): boolean {
    return this.hooked.needsAdopting;
  }

  allRoots(): string[] {
    return this.eachAgent('roots', (_, roots) => roots);
  }

  /** Where a change may alter the list. */
  watchedFolders(): string[] {
    const ofAgents = this.eachAgent('watched', (agent, roots) =>
      agent.storage.watched(
        roots,
        this.located.filter((session) => session.agent === agent),
      ),
    );
    return [...this.hooked.watchedFolders(), ...ofAgents];
  }

  noteChange(folder: string, name: string): void {
    this.changes.set(join(folder, name), [folder, name]);
  }

  /** Looks through every root for recent sessions, newest first, and lets other work run as it goes. */
  async scan(onProgress: () => void): Promise<void> {
    const { clock, problems } = this.given;
    const since = clock() - RECENT;
    const found: (Located & { modifiedAt: number })[] = [];
    let seen = 0;
    this.projects.clear();
    for (const { agent, root } of this.eachAgent('roots', (agent, roots) => roots.map((root) => ({ agent, root })))) {
      await problems.follow(root, async () => {
        for (const session of agent.storage.list(root)) {
          if (session.modifiedAt >= since) found.push({ ...session, agent });
          if (++seen % LISTED_PER_TURN === 0) await nextTurn();
        }
      });
    }
    const recent = found.sort((a, b) => b.modifiedAt - a.modifiedAt).slice(0, MAX_RECENT);
    for (const [index, session] of recent.entries()) {
      this.update(session);
      if ((index + 1) % READ_PER_TURN > 0) continue;
      onProgress();
      await nextTurn();
    }
  }

  /** `checksAll` looks at every listed session, in case a watcher missed something. */
  read({ checksAll = false } = {}): GaugedSession[] {
    const known = this.current();
    const expected = [...known].flatMap(([id, { agent: agentId, record, live }]) => {
      const [agent, path] = [this.agent(agentId), record?.transcriptPath ?? live?.transcriptPath];
      return agent && path ? { agent, id, path } : [];
    });
    const due = [...expected, ...this.takeTouched(), ...(checksAll ? this.transcripts.all() : [])];
    for (const session of new Map(due.map((each) => [keyOf(each), each])).values()) this.update(session);
    this.transcripts.trim(MAX_RECENT, this.given.clock() - RECENT, new Set(known.keys()));

    const transcripts = this.transcripts.all().sort((a, b) => a.modifiedAt - b.modifiedAt);
    const closed = transcripts.map(({ id }) => id).filter((id) => !known.has(id));
    for (const [id, hooked] of this.hooked.earlier(closed)) known.set(id, { ...hooked, isGone: true });
    for (const transcript of transcripts)
      known.set(transcript.id, { ...known.get(transcript.id), agent: transcript.agent.profile.id, transcript });
    this.located = [...expected, ...transcripts];

    return [...known].flatMap(([id, sources]) => {
      const session = this.names.safe(
        mergeSession(id, sources, (cwd) => this.project(cwd)),
        this.given.settings,
      );
      const isBlank = !isOpen(session) && !session.transcriptPath && session.state === 'unmeasured';
      return isBlank ? [] : gauge(session, this.given.settings, this.agent(session.agent), sources.report);
    });
  }

  /** The sessions that may be open. */
  private current(): Map<string, Known> {
    const live = this.eachAgent('running', ({ profile, storage }, roots) =>
      roots.flatMap((root) => storage.running?.(root) ?? []).map((session) => ({ ...session, agent: profile.id })),
    );
    const known = new Map<string, Known>();
    for (const [id, hooked] of this.hooked.current(live.map((session) => session.id))) {
      const { record } = hooked;
      if (record) this.learnRoot(record);
      const hasMovedOn =
        record &&
        isFromHere(record.pidSpace) &&
        live.some((other) => other.pid === record.pid && other.id !== id && other.at > record.at);
      known.set(id, {
        ...hooked,
        agent: record?.agent,
        isGone: record && (hasMovedOn || hasDied(record, this.given.clock())),
      });
    }
    for (const session of live)
      known.set(session.id, { ...known.get(session.id), agent: session.agent, live: session });
    return known;
  }

  private takeTouched(): Located[] {
    const changes = [...this.changes.values()];
    this.changes.clear();
    return this.eachAgent('touched', (agent, roots) => {
      const listed = this.transcripts.all().filter((session) => session.agent === agent);
      const touched = changes.flatMap((change) => agent.storage.touched(roots, ...change, listed));
      return touched.map((session) => ({ ...session, agent }));
    });
  }

  /** One agent's fault never hides another's sessions. */
  private eachAgent<Item>(work: string, ask: (agent: Agent, roots: string[]) => Item[]): Item[] {
    return this.given.agents.flatMap((agent) => {
      const learned = [...this.learnedRoots].flatMap(([root, owner]) => (owner === agent ? root : []));
      const asked = (): Item[] => ask(agent, [...new Set([...agent.storage.roots(this.given), ...learned])]);
      return this.given.problems.guard(`${work} ${agent.profile.id}`, asked) ?? [];
    });
  }

  private learnRoot({ agent: agentId, transcriptPath }: SessionRecord): void {
    const agent = this.agent(agentId);
    if (!agent || !transcriptPath || !isAbsolute(transcriptPath)) return;
    const root = this.given.problems.guard(`rootOf ${transcriptPath}`, () => agent.storage.rootOf(transcriptPath));
    if (root) this.learnedRoots.set(root, agent);
  }

  private agent(id: string | undefined): Agent | undefined {
    return this.given.agents.find(({ profile }) => profile.id === id);
  }

  private update(session: Located): void {
    this.given.problems.guard(keyOf(session), () => this.transcripts.update(session));
  }

  private project(cwd: string): Project {
    const project = this.projects.get(cwd) ?? projectOf(cwd);
    this.projects.set(cwd, project);
    return project;
  }
}
