// The one contract between the service and its pages, whatever carries it.

import * as v from 'valibot';
import type { Failure } from '../failures/failure';
import type { History } from '../history/view';
import { MEMORY_FILES, START_SOURCES } from '../memory/sections';
import type { MemoryView, Pin } from '../memory/view';
import { type CaptureQueue, NOTE_TYPES, type Note, type NoteList } from '../notes/note';
import type { LoggedCompaction, Reminder } from '../sessions/events';
import { isSessionId } from '../sessions/record';
import type { Project } from '../sessions/session';
import { SETTING_KEYS } from '../settings/schema';
import { DAY } from '../time';
import type { Snapshot } from './snapshot';

const id = v.pipe(v.string(), v.nonEmpty(), v.maxLength(300));
const nothing = v.undefined();
const text = (maxLength: number): v.GenericSchema<string> => v.pipe(v.string(), v.maxLength(maxLength));
const session = v.object({ sessionId: id });
const pinOwner = { projectId: id, sessionId: v.optional(v.custom<string>(isSessionId)) };
const note = v.object({ id: text(4096) });
const memoryFile = { projectId: id, file: v.picklist(MEMORY_FILES) };

/** A query reads. It has no effect and starts no tick, so it may be asked at any time. */
export const QUERIES = {
  snapshot: nothing,
  'sessions.log': session,
  'history.read': session,
  'history.sparkline': session,
  projects: nothing,
  'pins.list': v.object(pinOwner),
  /** A `budget` is only tried out. Viewing never counts as a delivery. */
  'memory.view': v.object({
    projectId: id,
    source: v.picklist(START_SOURCES),
    budget: v.optional(v.union([v.literal(0), v.pipe(v.number(), v.integer(), v.minValue(1000))])),
  }),
  'memory.read': v.object(memoryFile),
  'notes.list': v.object({ query: text(200), projectId: v.optional(id), type: v.optional(v.picklist(NOTE_TYPES)) }),
  'notes.read': note,
  'capture.queue': nothing,
};

export type Query = keyof typeof QUERIES;

const command = <Schema extends v.GenericSchema>(
  input: Schema,
  ...stale: Query[]
): { input: Schema; stale: Query[] } => ({
  input,
  stale,
});

const MEMORY: Query[] = ['memory.view', 'memory.read', 'pins.list'];
const NOTES: Query[] = ['notes.list', 'notes.read', 'memory.view'];
const pin = v.object({ ...pinOwner, text: text(100_000) });

/** A command writes, and names the queries that it makes stale. */
export const COMMANDS = {
  'problems.dismiss': command(v.object({ id }), 'snapshot'),
  'settings.set': command(
    v.object({ key: v.picklist(SETTING_KEYS), value: v.unknown() }),
    'snapshot',
    'capture.queue',
    'notes.list',
    ...MEMORY,
  ),
  /** An empty secret removes it. */
  'lark.secret': command(v.object({ secret: text(500) }), 'snapshot'),
  'agents.connect': command(v.object({ agent: id, addsStatusLine: v.optional(v.boolean()) }), 'snapshot'),
  'agents.disconnect': command(v.object({ agent: id }), 'snapshot'),
  /** Without a session it holds them all. Zero ends a snooze. */
  'nudge.snooze': command(
    v.object({ sessionId: v.optional(id), ms: v.pipe(v.number(), v.minValue(0), v.maxValue(30 * DAY)) }),
    'snapshot',
  ),
  'nudge.mute': command(v.object({ sessionId: id, isMuted: v.boolean() }), 'snapshot'),
  'nudge.dismiss': command(nothing, 'snapshot'),
  'nudge.test': command(v.object({ channel: id }), 'snapshot'),
  /** Answers when the compaction is over. */
  'compact.now': command(session, 'snapshot', 'sessions.log', 'history.read'),
  'compact.cancel': command(session, 'snapshot'),
  /** For the session's whole project. */
  'compact.auto': command(v.object({ ...session.entries, isOn: v.boolean() }), 'snapshot'),
  'pins.add': command(pin, ...MEMORY),
  'pins.remove': command(pin, ...MEMORY),
  'memory.save': command(v.object({ ...memoryFile, text: text(5_000_000), revision: id }), ...MEMORY),
  'memory.restore': command(v.object({ projectId: id, name: id }), ...MEMORY),
  /** An empty folder is the default one. */
  'memory.move': command(v.object({ projectId: id, folder: text(4096) }), 'snapshot', ...MEMORY),
  'notes.open': command(note),
  'notes.delete': command(note, ...NOTES),
  'notes.undelete': command(note, ...NOTES),
  'notes.move': command(v.object({ folder: text(4096) }), 'snapshot', ...NOTES),
  'capture.retry': command(nothing, 'capture.queue'),
  /** A page tells of a bug in itself, which the service logs. */
  'problems.log': command(v.object({ message: text(2000), stack: text(20_000) })),
};

export type Command = keyof typeof COMMANDS;

/** Methods that are not listed give nothing back. */
interface Outputs {
  snapshot: Snapshot;
  'sessions.log': { reminders: Reminder[]; compactions: LoggedCompaction[] };
  'history.read': History;
  'history.sparkline': number[];
  'pins.list': Pin[];
  projects: Project[];
  'notes.list': NoteList;
  'notes.read': { note: Note; body: string };
  'capture.queue': CaptureQueue;
  'memory.view': MemoryView;
  'memory.read': { text: string; revision: string };
  /** A conflict is the version on disk, which was left as it is. */
  'memory.save': { conflict?: Outputs['memory.read'] };
}

type Inputs = typeof QUERIES & { [Name in Command]: (typeof COMMANDS)[Name]['input'] };

export type Method = Query | Command;
export type Input<Name extends Method> = v.InferOutput<Inputs[Name]>;
// biome-ignore lint/suspicious/noConfusingVoidType: it is a handler's return type
export type Output<Name extends Method> = Name extends keyof Outputs ? Outputs[Name] : void;

export type Handlers<Prefix extends string = ''> = {
  [Name in Extract<Method, `${Prefix}${string}`>]: (input: Input<Name>) => Output<Name> | Promise<Output<Name>>;
};

/** What a button does, wherever it is. */
export type Intent = { [Name in Command]: { method: Name; input: Input<Name> } }[Command];

export type Reply = { isOk: true; value?: unknown } | { isOk: false; failure: Failure };

export type Push = { snapshot: Snapshot } | { route: string } | { failure: Failure };

export interface Bridge {
  call(method: Method, input: unknown): Promise<Reply>;
  subscribe(listener: (push: Push) => void): () => void;
}

/** Replies cross Electron's context bridge as JSON, which is several times quicker than copying a large object. */
export interface DesktopBridge extends Omit<Bridge, 'call'> {
  call(method: Method, input: unknown): Promise<string>;
}
