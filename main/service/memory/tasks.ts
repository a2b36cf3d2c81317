import { INJECTION_CAP } from '../../../core/agents/profiles';
import type { Output } from '../../../core/rules/api/contract';
import { hasFailed } from '../../../core/rules/failures/failed';
import type { MemoryFile } from '../../../core/rules/memory/sections';
import type { Pin } from '../../../core/rules/memory/view';
import type { Project } from '../../../core/rules/sessions/session';
import { type Document, readDocument, saveDocument } from '../../../core/store/files/document';
import { withLock } from '../../../core/store/files/lock';
import { memoryLock, memoryPaths } from '../../../core/store/memory/files';
import { readEarlierHandoff, saveHandoff } from '../../../core/store/memory/handoff';
import { moveMemory } from '../../../core/store/memory/move';
import { addPin, removePin } from '../../../core/store/memory/pins';
import { placeOf, registerProject } from '../../../core/store/projects/projects';
import type { Tasks } from '../runtime/tasks';

export const memoryTasks = {
  addPin: (given, project: Project, pin: Pin) => addPin(placeOf(given, project), pin, given.now, INJECTION_CAP),
  removePin: (given, project: Project, pin: Pin) => removePin(placeOf(given, project), pin, given.now),

  saveMemory(given, project: Project, file: MemoryFile, { text, revision }: Document): Output<'memory.save'> {
    const place = placeOf(given, project);
    const path = memoryPaths(place)[file];
    try {
      withLock(place.home, memoryLock(place), () => saveDocument(path, text, revision));
    } catch (error) {
      if (hasFailed(error, 'edited-meanwhile')) return { conflict: readDocument(path) };
      throw error;
    }
    registerProject(place.home, project);
    return {};
  },

  restoreHandoff(given, project: Project, name: string) {
    const place = placeOf(given, project);
    saveHandoff(place, readEarlierHandoff(place, name), given.now, INJECTION_CAP);
  },

  moveMemory(given, project: Project, folder: string) {
    const place = placeOf(given, project);
    withLock(place.home, memoryLock(place), () => moveMemory(place, folder.trim()));
  },
} satisfies Tasks;

export type MemoryTasks = typeof memoryTasks;
