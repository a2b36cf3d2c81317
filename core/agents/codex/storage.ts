import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { rawName } from '../../rules/notes/redact';
import type { Overview } from '../../rules/sessions/session';
import { latestSizes, type Usage } from '../../rules/sessions/usage';
import { localDate } from '../../rules/time';
import { asObject, asText } from '../../rules/values';
import { readStart, statIfExists } from '../../store/files/read';
import { pastUnreadable } from '../common/listing';
import type { SessionRef, SessionStorage } from '../common/storage';
import { FIGURE_MARKS, type Figures, figuresIn, usageIn } from './figures';
import { codexHome, rootOf, titlesPath } from './folders';
import { entriesOf } from './format';
import { entriesAt, read, stepAfter, Thread } from './read';
import { headerOf, isLater, type Rollout, Rollouts, rolloutAt } from './rollouts';
import { Titles } from './titles';

const OPENING_BYTES = 1024 * 1024;

export const rollouts = new Rollouts();
const titles = new Titles();

const threadOf = (session: SessionRef): Thread => new Thread(rollouts.parts(session));

export const figuresOf = (session: SessionRef): Figures =>
  figuresIn(rollouts.linesBackward(session, FIGURE_MARKS), () =>
    asText(headerOf(rollouts.latest(session)?.path ?? session.path).cli_version),
  );

const usageOf = (session: SessionRef): Iterable<Usage> => usageIn(rollouts.linesBackward(session, FIGURE_MARKS));

/** Its name does not say, but the start of its first row does. */
const isSubagent = (path: string): boolean => /"parent_thread_id":"|"source":\{"subagent"/.test(readStart(path, 2048));

function openingOf(session: SessionRef): string | undefined {
  const options = { marks: ['"UserMessage"', '"user_message"'], chunkBytes: 64 * 1024 };
  for (const { row } of threadOf(session).lines(0, OPENING_BYTES, options)) {
    const [entry] = entriesOf(row);
    if (entry?.kind === 'prompt') return rawName(entry.text);
  }
  return undefined;
}

function overview({ id, path: named }: SessionRef, earlier?: Overview): Overview | undefined {
  const path = rollouts.latest({ id, path: named })?.path;
  const stats = path ? statIfExists(path) : undefined;
  if (!path || !stats?.size || isSubagent(path)) return undefined;
  const root = rootOf(path);
  const title = root && titles.of(root, id);
  const revision = [path, stats.size, stats.mtimeMs, title].join();
  if (earlier?.revision === revision) return earlier;
  const { cwd, git, forked_from_id: parent } = headerOf(path);
  const { measurement, window, turn } = figuresOf({ id, path });
  return {
    title: title && rawName(title),
    opening: (String(earlier?.revision).startsWith(path) && earlier?.opening) || openingOf({ id, path }),
    cwd: asText(cwd),
    branch: asText(asObject(git).branch),
    forkedFrom: asText(parent),
    lastMessageAt: turn?.at,
    modifiedAt: stats.mtimeMs,
    measurement,
    window,
    turn,
    revision,
  };
}

/** Today's folder, and those in which it will be made. Codex's home itself is too busy with logs to watch for long. */
function watchedIn(root: string): string[] {
  const parts = ['sessions', ...localDate(Date.now()).split('-')];
  const folders = parts.map((_, index) => join(root, ...parts.slice(0, index + 1)));
  return existsSync(join(root, 'sessions')) ? [...folders, titlesPath(root)] : [root];
}

export const storage: SessionStorage = {
  roots: ({ env }) => [codexHome(env)],
  rootOf,
  list: (root) =>
    pastUnreadable(function* (tried) {
      const latest = new Map<string, Rollout>();
      for (const folder of rollouts.folders(root, '', tried)) {
        for (const rollout of [...rollouts.in(folder, tried).values()].flat()) {
          const other = latest.get(rollout.id);
          if (!other || isLater(rollout, other)) latest.set(rollout.id, rollout);
        }
      }
      for (const { id, path } of latest.values()) {
        const stats = tried(() => statIfExists(path));
        const isSession = stats?.isFile() && stats.size > 0 && tried(() => !isSubagent(path));
        if (stats && isSession) yield { id, path, modifiedAt: stats.mtimeMs };
      }
    }),

  watched: (roots, sessions) => [...roots.flatMap(watchedIn), ...sessions.map(({ path }) => dirname(path))],
  touched(roots, folder, name, listed) {
    const renamedIn = roots.find((root) => titlesPath(root) === folder);
    if (renamedIn) return listed.filter(({ path }) => rootOf(path) === renamedIn).map(({ id, path }) => ({ id, path }));
    const { id, path } = rolloutAt(join(folder, name)) ?? {};
    if (!id || !path || !roots.includes(rootOf(path) ?? '')) return [];
    // It may be listed under the file that it had before a rewind.
    return [{ id, path }, ...listed.flatMap((each) => (each.id === id ? { id, path: each.path } : []))];
  },
  sessionIn(path) {
    const id = asText(headerOf(path).id);
    return id ? { id: rolloutAt(path)?.id ?? id, path } : undefined;
  },
  measure: (session) => figuresOf(session).measurement,
  overview,
  recentSizes: (session, count) => latestSizes(usageOf(session), count),

  end(session) {
    const [last] = rollouts.parts(session);
    return last?.size ? { file: last.file, bytes: last.size } : undefined;
  },
  read: (session, after, end) => read(threadOf(session), after, end),
  stepAfter: (session, after) => stepAfter(threadOf(session), after),
  entriesAt: (session, place) => entriesAt(threadOf(session), place),
  usage: usageOf,
};
