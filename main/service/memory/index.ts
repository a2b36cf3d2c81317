import { cpSync, readFileSync } from 'node:fs';
import type { Handlers } from '../../../core/rules/api/contract';
import type { Settings } from '../../../core/rules/settings/schema';
import { EditConflict, readDocument, saveDocument } from '../../../core/store/files/document';
import { withLock } from '../../../core/store/files/lock';
import { statIfExists } from '../../../core/store/files/read';
import { makeFolder, uniqueSuffix, writeAtomic } from '../../../core/store/files/write';
import {
  memoryDir,
  memoryDirKey,
  memoryLock,
  memoryPaths,
  type Place,
  pinsPath,
} from '../../../core/store/memory/files';
import { earlierHandoffs, historyDir, readEarlierHandoff, saveHandoff } from '../../../core/store/memory/handoff';
import { recentStarts, registerProject } from '../../../core/store/memory/ledger';
import { addPin, listPins, removePin } from '../../../core/store/memory/pins';
import { previewStart } from '../../../core/store/memory/start';
import { saveSetting } from '../../../core/store/settings/save';
import type { Projects } from '../projects';
import type { Context } from '../runtime/context';

const SHOWN_STARTS = 8;

const withSettings = (place: Place, changes: Partial<Settings>): Place => ({
  ...place,
  settings: { ...place.settings, ...changes },
});

/** A chosen folder keeps its own files. The default one holds only stale copies, which are set aside. */
function moveMemory(place: Place, folder: string): void {
  const { [memoryDirKey(place) ?? '']: _, ...others } = place.settings['memory.dirs'];
  const dirs = folder ? { ...others, [place.project.root]: folder } : others;
  const moved = withSettings(place, { 'memory.dirs': dirs });
  const filesOf = (where: Place): string[] => [...Object.values(memoryPaths(where)), pinsPath(where)];
  makeFolder(memoryDir(moved));
  for (const [index, to] of filesOf(moved).entries()) {
    const [current, found] = [filesOf(place)[index] ?? '', to].map((path) => statIfExists(path) && readFileSync(path));
    if (!current || (found && (folder || found.equals(current)))) continue;
    if (found) writeAtomic(`${to}.${uniqueSuffix()}.old`, found, { durable: true });
    writeAtomic(to, current, { durable: true });
  }
  if (statIfExists(historyDir(place)) && historyDir(place) !== historyDir(moved)) {
    cpSync(historyDir(place), historyDir(moved), { recursive: true, force: false });
  }
  saveSetting(place.home, 'memory.dirs', dirs);
}

export const memoryHandlers = ({ home, clock }: Context, projects: Projects): Handlers<'memory.' | 'pins.'> => ({
  'pins.list': ({ projectId, sessionId }) =>
    listPins(projects.place(projectId)).filter((pin) => !sessionId || !pin.sessionId || pin.sessionId === sessionId),
  'pins.add': ({ projectId, ...pin }) => addPin(projects.place(projectId), pin),
  'pins.remove': ({ projectId, ...pin }) => removePin(projects.place(projectId), pin),
  'memory.view'({ projectId, source, budget }) {
    const place = projects.place(projectId);
    const starts = recentStarts(home, place.project, SHOWN_STARTS);
    const tried = budget === undefined ? place : withSettings(place, { 'thresholds.session_start_max_bytes': budget });
    const {
      text,
      bytes,
      budget: used,
      sections,
      handoffDeliveries,
    } = previewStart(tried, source, starts[0]?.sessionId);
    return {
      dir: memoryDir(place),
      isChosenDir: memoryDirKey(place) !== undefined,
      plan: { text, bytes, budget: used, sections },
      handoffDeliveries,
      earlierHandoffs: earlierHandoffs(place).slice(0, 20),
      starts,
    };
  },

  'memory.read': ({ projectId, file }) => readDocument(memoryPaths(projects.place(projectId))[file]),

  'memory.save'({ projectId, file, text, revision }) {
    const place = projects.place(projectId);
    const path = memoryPaths(place)[file];
    try {
      withLock(home, memoryLock(place), () => saveDocument(path, text, revision));
    } catch (error) {
      if (error instanceof EditConflict) return { conflict: readDocument(path) };
      throw error;
    }
    registerProject(home, place.project);
    return {};
  },

  'memory.restore'({ projectId, name }) {
    const place = projects.place(projectId);
    saveHandoff(place, readEarlierHandoff(place, name), clock());
  },

  'memory.move'({ projectId, folder }) {
    const place = projects.place(projectId);
    withLock(home, memoryLock(place), () => moveMemory(place, folder.trim()));
  },
});
