import { dirname, extname, isAbsolute, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { AGENTS } from '../../../core/agents';
import type { Agent, Surroundings } from '../../../core/agents/common/agent';
import type { SessionRecord, SessionRecords } from '../../../core/rules/sessions/record';
import { mergeSession, type Project, type Session, type Sources } from '../../../core/rules/sessions/session';
import { type Clock, DAY } from '../../../core/rules/time';
import { causeOf } from '../../../core/rules/values';
import { expandPath, pathIn } from '../../../core/store/files/home';
import { isAlive } from '../../../core/store/files/process';
import { projectOf } from '../../../core/store/projects/identify';
import { readSidecar } from '../../../core/store/sessions/sidecar';
import type { Problems } from '../runtime/problems';
import { discover, type TranscriptFile } from './discover';
import { Transcripts } from './transcripts';

const RECENT = 7 * DAY;
const MAX_RECENT = 200;
const FILES_PER_TURN = 10;

type Given = Surroundings & { clock: Clock; problems: Problems };

/** Finds sessions in the sidecar, the agents' registries and their transcripts, and merges the three. It only reads. */
export class SessionTracker {
  private readonly transcripts = new Transcripts();
  private readonly changed = new Map<string, TranscriptFile>();
  private readonly projects = new Map<string, Project>();
  /** Roots that hooks have named. They stay known after their sessions leave the sidecar. */
  private readonly learnedRoots = new Map<string, Agent>();
  private folders = new Set<string>();

  constructor(private readonly given: Given) {}

  /** Where a change may alter the list. */
  watchedFolders(): string[] {
    const roots = [...this.roots()].flatMap(([root, agent]) => [
      root,
      dirname(root),
      agent.registry?.folder(root) ?? root,
    ]);
    const foreign = this.foreignSidecar();
    return [...roots, ...this.folders, ...(foreign ? [dirname(foreign)] : [])];
  }

  noteChange(folder: string, name: string): void {
    const agent = this.roots().get(dirname(folder));
    const id = agent?.sessionIdOf(name);
    if (agent && id) this.changed.set(join(folder, name), { agent, id, path: join(folder, name) });
  }

  /** Looks through every root for recent transcripts, newest first. */
  async scan(onProgress: () => void): Promise<void> {
    const { clock, problems } = this.given;
    this.projects.clear();
    const found = [];
    for (const [root, agent] of this.roots()) {
      try {
        found.push(await discover(agent, root, clock() - RECENT));
        problems.set(root, undefined);
      } catch (error) {
        problems.set(root, causeOf(error));
      }
    }
    const recent = found.flat().sort((a, b) => b.modifiedAt - a.modifiedAt);
    for (const [index, file] of recent.slice(0, MAX_RECENT).entries()) {
      this.update(file);
      if ((index + 1) % FILES_PER_TURN > 0) continue;
      onProgress();
      await nextTurn();
    }
  }

  /** `checksAll` looks at every listed transcript, in case a watcher missed something. */
  read({ checksAll = false } = {}): Session[] {
    const sources = this.openSources();
    for (const [id, { agent, record, live }] of sources) {
      const path = record?.transcriptPath ?? live?.transcriptPath;
      const owner = AGENTS.find((candidate) => candidate.id === agent);
      if (path && owner) this.changed.set(path, { agent: owner, id, path });
    }
    const expected = [...this.changed.keys()];
    for (const file of [...this.changed.values(), ...(checksAll ? this.transcripts.all() : [])]) this.update(file);
    this.changed.clear();
    this.transcripts.trim(MAX_RECENT, this.given.clock() - RECENT, new Set(sources.keys()));

    const transcripts = this.transcripts.all().sort((a, b) => a.modifiedAt - b.modifiedAt);
    for (const transcript of transcripts) {
      sources.set(transcript.id, { ...sources.get(transcript.id), agent: transcript.agent.id, transcript });
    }
    this.folders = new Set([...expected, ...transcripts.map(({ path }) => path)].map((path) => dirname(path)));
    return [...sources]
      .map(([id, known]) => mergeSession(id, known, (cwd) => this.project(cwd)))
      .filter((session) => session.activity !== 'ended' || session.transcriptPath || session.state !== 'unmeasured');
  }

  private openSources(): Map<string, Sources> {
    const { home, problems } = this.given;
    const foreign = this.foreignSidecar();
    const own: SessionRecords = problems.guard('sidecar', () => readSidecar(pathIn(home, 'sidecar'))) ?? new Map();
    const borrowed = (foreign && problems.guard('foreign-sidecar', () => readSidecar(foreign))) || [];
    for (const record of own.values()) this.learnRoot(record);

    const live = [...this.roots()].flatMap(([root, agent]) =>
      (problems.guard(`registry ${root}`, () => agent.registry?.read(root)) ?? []).map((session) => ({
        agent,
        session,
      })),
    );
    const sources = new Map<string, Sources>();
    for (const [id, record] of [...borrowed, ...own]) {
      const hasMovedOn = live.some(
        ({ session }) => session.pid === record.pid && session.id !== id && session.at > record.at,
      );
      const isGone = hasMovedOn || (record.pid !== undefined && !isAlive(record.pid, record.pidStart));
      sources.set(id, { agent: record.agent, record, isGone });
    }
    for (const { agent, session } of live)
      sources.set(session.id, { ...sources.get(session.id), agent: agent.id, live: session });
    return sources;
  }

  private learnRoot({ agent: agentId, transcriptPath }: SessionRecord): void {
    const agent = AGENTS.find(({ id }) => id === agentId);
    const root = transcriptPath && isAbsolute(transcriptPath) && agent?.rootOf(transcriptPath);
    if (agent && root) this.learnedRoots.set(root, agent);
  }

  roots(): Map<string, Agent> {
    const configured = AGENTS.flatMap((agent) =>
      agent.transcriptRoots(this.given).map((root) => [root, agent] as const),
    );
    return new Map([...configured, ...this.learnedRoots]);
  }

  private foreignSidecar(): string | undefined {
    const { env, problems } = this.given;
    const path = env.LARK_SESSION_STATS_PATH?.trim();
    const isJson = extname(path ?? '').toLowerCase() === '.json';
    problems.set(
      'foreign-path',
      path && !isJson ? 'LARK_SESSION_STATS_PATH is ignored: it must name a .json file.' : undefined,
    );
    return path && isJson ? expandPath(path, env) : undefined;
  }

  private update(file: TranscriptFile): void {
    this.given.problems.guard(file.path, () => this.transcripts.update(file));
  }

  private project(cwd: string): Project {
    const project = this.projects.get(cwd) ?? projectOf(cwd);
    this.projects.set(cwd, project);
    return project;
  }
}
