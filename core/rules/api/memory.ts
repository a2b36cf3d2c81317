import * as v from 'valibot';
import { MEMORY_FILES, START_SOURCES } from '../memory/sections';
import type { MemoryView, Pin } from '../memory/view';
import { isSessionId } from '../sessions/record';
import { command, id, text } from './inputs';

const pinOwner = { projectId: id, sessionId: v.optional(v.custom<string>(isSessionId)) };
const pin = v.object({ ...pinOwner, text: text(100_000) });
const memoryFile = { projectId: id, file: v.picklist(MEMORY_FILES) };

export const MEMORY = ['memory.view', 'memory.read', 'pins.list'] as const;

export const MEMORY_QUERIES = {
  'pins.list': v.object(pinOwner),
  /** A `budget` is only tried out. Viewing never counts as a delivery. */
  'memory.view': v.object({
    projectId: id,
    source: v.picklist(START_SOURCES),
    budget: v.optional(v.union([v.literal(0), v.pipe(v.number(), v.integer(), v.minValue(1000))])),
  }),
  'memory.read': v.object(memoryFile),
};

export const MEMORY_COMMANDS = {
  'pins.add': command(pin, ...MEMORY),
  'pins.remove': command(pin, ...MEMORY),
  'memory.save': command(v.object({ ...memoryFile, text: text(5_000_000), revision: id }), ...MEMORY),
  'memory.restore': command(v.object({ projectId: id, name: id }), ...MEMORY),
  /** An empty folder is the default one. */
  'memory.move': command(v.object({ projectId: id, folder: text(4096) }), 'snapshot', ...MEMORY),
};

export interface MemoryOutputs {
  'pins.list': Pin[];
  'memory.view': MemoryView;
  'memory.read': { text: string; revision: string };
  /** A conflict is the version on disk, which was left as it is. */
  'memory.save': { conflict?: MemoryOutputs['memory.read'] };
}
