import type { Handlers, Input } from '../../../core/rules/api/contract';
import type { MemoryView } from '../../../core/rules/memory/view';
import { readDocument } from '../../../core/store/files/document';
import { memoryDir, memoryDirKey, memoryPaths } from '../../../core/store/memory/files';
import { earlierHandoffs } from '../../../core/store/memory/handoff';
import { listPins } from '../../../core/store/memory/pins';
import { previewStart } from '../../../core/store/memory/start';
import { recentStarts } from '../../../core/store/memory/starts';
import type { Place } from '../../../core/store/projects/projects';
import { placeOf, withSettings } from '../../../core/store/projects/projects';
import type { Projects } from '../projects';
import type { Context } from '../runtime/context';
import type { MemoryTasks } from './tasks';

const SHOWN_STARTS = 8;
const SHOWN_HANDOFFS = 20;

function viewMemory(place: Place, { source, budget }: Input<'memory.view'>): MemoryView {
  const starts = recentStarts(place, SHOWN_STARTS);
  const tried = budget === undefined ? place : withSettings(place, { 'thresholds.session_start_max_bytes': budget });
  const { handoffDeliveries, handoffFingerprint, ...plan } = previewStart(tried, source, starts[0]?.sessionId);
  return {
    dir: memoryDir(place),
    isChosenDir: memoryDirKey(place) !== undefined,
    plan,
    handoffDeliveries,
    earlierHandoffs: earlierHandoffs(place).slice(0, SHOWN_HANDOFFS),
    starts,
  };
}

export function memoryHandlers(context: Context, projects: Projects): Handlers<'memory.' | 'pins.'> {
  const run = context.writer.runner<MemoryTasks>();
  const place = (projectId: string): Place => placeOf(context, projects.byId(projectId));
  return {
    'pins.list': ({ projectId, sessionId }) => listPins(place(projectId), sessionId),
    'memory.view': (input) => viewMemory(place(input.projectId), input),
    'memory.read': ({ projectId, file }) => readDocument(memoryPaths(place(projectId))[file]),

    'pins.add': ({ projectId, ...pin }) => run('addPin', projects.byId(projectId), pin),
    'pins.remove': ({ projectId, ...pin }) => run('removePin', projects.byId(projectId), pin),
    'memory.save': ({ projectId, file, ...document }) => run('saveMemory', projects.byId(projectId), file, document),
    'memory.restore': ({ projectId, name }) => run('restoreHandoff', projects.byId(projectId), name),
    'memory.move': ({ projectId, folder }) => run('moveMemory', projects.byId(projectId), folder),
  };
}
