import type { Handlers, Input } from '../../../core/rules/api/contract';
import { type MemoryView, STORED_FILES } from '../../../core/rules/memory/view';
import { normalizeText, readDocument } from '../../../core/store/files/document';
import { readBytes } from '../../../core/store/files/read';
import { earlierNames, earlierPath, earlierVersions } from '../../../core/store/memory/earlier';
import { memoryDir, memoryDirKey, memoryPaths } from '../../../core/store/memory/files';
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
  const preview = previewStart(tried, source, starts[0]?.sessionId);
  const { handoffDeliveries, handoffShown, handoffFingerprint, ...plan } = preview;
  const earlier = new Map(STORED_FILES.map((file) => [file, earlierNames(place, file)]));
  return {
    dir: memoryDir(place),
    isChosenDir: memoryDirKey(place) !== undefined,
    plan,
    handoffDeliveries,
    handoffShown,
    earlierHandoffs: earlier.get('handoff')?.slice(0, SHOWN_HANDOFFS) ?? [],
    earlierCounts: Object.fromEntries([...earlier].map(([file, names]) => [file, names.length])),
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
    'memory.earlier': ({ projectId, file = 'handoff' }) => earlierVersions(place(projectId), file),
    'memory.readEarlier': ({ projectId, file = 'handoff', name }) => ({
      text: normalizeText(readBytes(earlierPath(place(projectId), file, name)).toString()),
    }),
    'memory.planMove': ({ projectId, folder }) => run('planMemoryMove', projects.byId(projectId), folder.trim()),

    'pins.add': ({ projectId, ...pin }) => run('addPin', projects.byId(projectId), pin),
    'pins.remove': ({ projectId, ...pin }) => run('removePin', projects.byId(projectId), pin),
    'memory.save': ({ projectId, file, ...document }) => run('saveMemory', projects.byId(projectId), file, document),
    'memory.discard': ({ projectId, file, text }) => run('discardDraft', projects.byId(projectId), file, text),
    'memory.restore': ({ projectId, file = 'handoff', name }) =>
      run('restoreVersion', projects.byId(projectId), file, name),
    'memory.erase': ({ projectId, file = 'handoff', name }) =>
      run('eraseVersion', projects.byId(projectId), file, name),
    'memory.move': ({ projectId, folder, fingerprint }) =>
      run('moveMemory', projects.byId(projectId), folder.trim(), fingerprint),
  };
}
