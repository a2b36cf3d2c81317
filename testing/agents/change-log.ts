// A stand-in shaped like Gemini CLI: a log in which a repeated id replaces the earlier row, and a rewind drops rows.
// Like Codex, it keeps its summaries in a form that cannot be read.
import { basename, dirname, join } from 'node:path';
import { hashOf } from '../../core/rules/hash';
import { listFolder, statIfExists } from '../../core/store/files/read';
import { rowsForward } from '../../core/store/files/rows';
import { entriesOf, measurementOf, standIn } from './stand-in';

export const chatsFolder = (env) => join(env.HOME, '.change-log-agent', 'chats');

/** The log as it stood at a byte. Each message has the offset of its latest form. */
function replay(path, to = undefined) {
  const [about, messages] = [{}, []];
  for (const { row, start } of rowsForward(path, { to })) {
    const index = messages.findIndex(({ id }) => id === (row.$rewindTo ?? row.id));
    if (row.$set) Object.assign(about, row.$set);
    else if (row.$rewindTo) messages.splice(index);
    else messages[index < 0 ? messages.length : index] = { ...row, start };
  }
  return { about, messages };
}

/** The file's name does not give the id. */
function sessionIn(path) {
  const [first] = statIfExists(path)?.isFile() ? rowsForward(path) : [];
  const { sessionId, kind } = first?.row.$set ?? {};
  return kind === 'main' ? { id: sessionId, path } : undefined;
}

const sizeOf = (messages) => measurementOf(messages.findLast(({ role, tokens }) => tokens || role === 'compaction'));
const stampOf = (messages) => hashOf(messages.map(({ start }) => start).join());
const end = ({ path }) => statIfExists(path)?.size || undefined;

export const changeLogAgent = standIn(
  'change-log',
  { showsSummary: false },
  {
    roots: ({ env }) => [chatsFolder(env)],
    rootOf: (path) => (basename(dirname(path)) === 'chats' ? dirname(path) : undefined),
    *list(root) {
      for (const name of listFolder(root)) {
        const session = sessionIn(join(root, name));
        if (session) yield { ...session, modifiedAt: statIfExists(session.path).mtimeMs };
      }
    },
    watched: (roots) => [...roots],
    touched(roots, folder, name, listed) {
      const path = join(folder, name);
      // A deleted file can no longer say whose it was.
      const session = roots.includes(folder) && (sessionIn(path) ?? listed.find((each) => each.path === path));
      return session ? [session] : [];
    },
    sessionIn,
    measure: ({ path }) => sizeOf(replay(path).messages),
    overview({ path }, earlier) {
      const stats = statIfExists(path);
      if (!stats) return undefined;
      if (earlier?.revision === stats.size) return earlier;
      const { about, messages } = replay(path);
      return {
        title: about.title,
        cwd: about.cwd,
        opening: messages.find(({ role }) => role === 'user')?.text,
        lastMessageAt: messages.at(-1)?.at,
        modifiedAt: stats.mtimeMs,
        measurement: sizeOf(messages),
        revision: stats.size,
      };
    },
    recentSizes: ({ path }, count) =>
      replay(path)
        .messages.flatMap(({ tokens }) => tokens ?? [])
        .slice(-count),
    end,
    entriesAt({ path }, place) {
      const [line] = rowsForward(path, { from: place });
      return line ? entriesOf(line.row) : [];
    },
    read(session, after, limit = end(session)) {
      const bytes = Math.max(after?.bytes ?? 0, limit);
      const { messages } = replay(session.path, bytes);
      const fits = after !== undefined && stampOf(messages.slice(0, after.count)) === after.stamp;
      const fresh = messages.slice(fits ? after.count : 0);
      return {
        isRestart: after !== undefined && !fits,
        cursor: { bytes, count: messages.length, stamp: stampOf(messages) },
        rows: () =>
          fresh.map((message, index) => ({
            entries: entriesOf(message),
            place: message.start,
            progress: (index + 1) / fresh.length,
          })),
      };
    },
  },
);
