import { dirname, join } from 'node:path';
import { type Activity, isSessionId } from '../../rules/sessions/record';
import type { LiveSession } from '../../rules/sessions/session';
import { asCount, asText, type Json, parseObject } from '../../rules/values';
import { isAlive } from '../../store/files/process';
import { listFolder, readText } from '../../store/files/read';
import { projectFolderName } from './project-folder';

// `shell`: at the prompt, while a command runs in the background.
const ACTIVITIES: Record<string, Activity> = { idle: 'idle', shell: 'idle', waiting: 'waiting' };

const folder = (transcriptRoot: string): string => join(dirname(transcriptRoot), 'sessions');

function readEntry(path: string): Json {
  try {
    return parseObject(readText(path) ?? '') ?? {};
  } catch {
    // Caught mid-write. Finishing it sets off another read.
    return {};
  }
}

/** A killed client leaves its file behind, so each process is checked. */
function read(transcriptRoot: string): LiveSession[] {
  const files = listFolder(folder(transcriptRoot)).filter((name) => name.endsWith('.json'));
  return files.flatMap((name) => {
    const entry = readEntry(join(folder(transcriptRoot), name));
    const { sessionId: id } = entry;
    const pid = asCount(entry.pid);
    const cwd = asText(entry.cwd);
    const at = asCount(entry.statusUpdatedAt) ?? asCount(entry.startedAt) ?? 0;
    if (!pid || !isSessionId(id) || !isAlive({ pid, pidStart: asText(entry.procStart) }, at || Date.now())) return [];
    return {
      id,
      pid,
      cwd,
      // As in "work:@0.%3".
      paneId: /%\d+$/.exec(asText(entry.tmux) ?? '')?.[0],
      activity: ACTIVITIES[String(entry.status)] ?? 'working',
      isAsking: entry.status === 'waiting' && entry.waitingFor !== 'dialog open',
      at,
      transcriptPath: cwd && join(transcriptRoot, projectFolderName(cwd), `${id}.jsonl`),
    };
  });
}

export const registry = { folder, read };
