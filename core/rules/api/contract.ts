// The one contract between the service and its pages, whatever carries it.
import * as v from 'valibot';
import type { History } from '../history/view';
import { MEMORY_FILES, START_SOURCES } from '../memory/sections';
import type { MemoryView, Pin } from '../memory/view';
import { type CaptureQueue, NOTE_TYPES, type Note, type NoteList } from '../notes/note';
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

export const INPUTS = {
  snapshot: nothing,
  'problems.dismiss': v.object({ id }),
  'settings.set': v.object({ key: v.picklist(SETTING_KEYS), value: v.unknown() }),
  /** An empty secret removes it. */
  'lark.secret': v.object({ secret: text(500) }),
  'agents.connect': v.object({ agent: id, addsStatusLine: v.optional(v.boolean()) }),
  'agents.disconnect': v.object({ agent: id }),
  /** Without a session it holds them all. Zero ends a snooze. */
  'nudge.snooze': v.object({ sessionId: v.optional(id), ms: v.pipe(v.number(), v.minValue(0), v.maxValue(30 * DAY)) }),
  'nudge.mute': v.object({ sessionId: id, isMuted: v.boolean() }),
  'nudge.dismiss': nothing,
  'nudge.test': v.object({ channel: id }),
  'history.read': session,
  'history.sparkline': session,
  /** Answers when the compaction is over. */
  'compact.now': session,
  'compact.cancel': session,
  /** For the session's whole project. */
  'compact.auto': v.object({ ...session.entries, isOn: v.boolean() }),
  'pins.list': v.object(pinOwner),
  'pins.add': v.object({ ...pinOwner, text: text(100_000) }),
  'pins.remove': v.object({ ...pinOwner, text: text(100_000) }),
  projects: nothing,
  'notes.list': v.object({ query: text(200), projectId: v.optional(id), type: v.optional(v.picklist(NOTE_TYPES)) }),
  'notes.read': note,
  'notes.open': note,
  'notes.delete': note,
  'notes.undelete': note,
  'notes.move': v.object({ folder: text(4096) }),
  'capture.queue': nothing,
  'capture.retry': nothing,
  /** A `budget` is only tried out. Viewing never counts as a delivery. */
  'memory.view': v.object({
    projectId: id,
    source: v.picklist(START_SOURCES),
    budget: v.optional(v.union([v.literal(0), v.pipe(v.number(), v.integer(), v.minValue(1000))])),
  }),
  'memory.read': v.object(memoryFile),
  'memory.save': v.object({ ...memoryFile, text: text(5_000_000), revision: id }),
  'memory.restore': v.object({ projectId: id, name: id }),
  /** An empty folder is the default one. */
  'memory.move': v.object({ projectId: id, folder: text(4096) }),
};

/** Methods that are not listed give nothing back. */
interface Outputs {
  snapshot: Snapshot;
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

export type Method = keyof typeof INPUTS;
export type Input<Name extends Method> = v.InferOutput<(typeof INPUTS)[Name]>;
// biome-ignore lint/suspicious/noConfusingVoidType: it is a handler's return type
export type Output<Name extends Method> = Name extends keyof Outputs ? Outputs[Name] : void;

export type Handlers<Prefix extends string = ''> = {
  [Name in Extract<Method, `${Prefix}${string}`>]: (input: Input<Name>) => Output<Name> | Promise<Output<Name>>;
};

export type Reply = { isOk: true; value?: unknown } | { isOk: false; error: string };

export type Push = { snapshot: Snapshot } | { route: string } | { failure: string };

export interface Bridge {
  call(method: Method, input: unknown): Promise<Reply>;
  subscribe(listener: (push: Push) => void): () => void;
}

/** Replies cross Electron's context bridge as JSON, which is several times quicker than copying a large object. */
export interface DesktopBridge extends Omit<Bridge, 'call'> {
  call(method: Method, input: unknown): Promise<string>;
}
