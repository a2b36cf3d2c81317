// What sessions have been given: a count for the handoff, and a record for each session.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import type { StartRecord } from '../../rules/memory/view';
import type { Project } from '../../rules/sessions/session';
import { DAY } from '../../rules/time';
import { asList, asText } from '../../rules/values';
import { pathIn } from '../files/home';
import { listFolder, statIfExists } from '../files/read';
import { peekState, readState, writeState } from '../files/state';
import { removeFile } from '../files/write';

const STARTS_PER_SESSION = 3;
const KEEP_FOR = 90 * DAY;

export interface SessionLedger {
  given: string;
  starts: StartRecord[];
}

const projectPath = (home: string, projectId: string): string => pathIn(home, 'projects', projectId, 'project.json');
const ledgerPath = (home: string, { id }: Project, ...name: string[]): string =>
  pathIn(home, 'projects', id, 'starts', ...name);

// A tally with one line for each delivery. Appending needs no lock, however many sessions start at once.
const tallyPath = (home: string, { id }: Project): string => pathIn(home, 'projects', id, 'handoff-deliveries.txt');

/** A handoff with other words has another fingerprint, so it is a new one whoever wrote it. */
export function deliveriesOf(home: string, project: Project, fingerprint: string): number {
  const path = tallyPath(home, project);
  return existsSync(path) ? readFileSync(path, 'utf8').split(fingerprint).length - 1 : 0;
}

export function countDelivery(home: string, project: Project, fingerprint: string): void {
  appendFileSync(tallyPath(home, project), `${fingerprint}\n`, { mode: 0o600 });
}

export const resetDeliveries = (home: string, project: Project): void => removeFile(tallyPath(home, project));

/** Makes a project known to the app and to roll-over. */
export function registerProject(home: string, { id, name, root }: Project): void {
  if (!peekState(projectPath(home, id))) writeState(projectPath(home, id), { name, root });
}

export function knownProjects(home: string): Project[] {
  return listFolder(pathIn(home, 'projects')).flatMap((id) => {
    try {
      const { name, root } = readState(projectPath(home, id)) ?? {};
      return typeof name === 'string' && typeof root === 'string' ? { id, name, root } : [];
    } catch {
      // One project's file must not hide the others. The service reports it.
      return [];
    }
  });
}

export function readLedger(home: string, project: Project, sessionId: string): SessionLedger {
  const stored = peekState(ledgerPath(home, project, `${sessionId}.json`));
  return { given: asText(stored?.given) ?? '', starts: asList(stored?.starts) as StartRecord[] };
}

export function writeLedger(home: string, project: Project, sessionId: string, { given, starts }: SessionLedger): void {
  writeState(ledgerPath(home, project, `${sessionId}.json`), { given, starts: starts.slice(-STARTS_PER_SESSION) });
}

function ledgerFiles(home: string, project: Project): { sessionId: string; path: string; at: number }[] {
  const names = listFolder(ledgerPath(home, project)).filter((name) => name.endsWith('.json'));
  return names.map((name) => {
    const path = ledgerPath(home, project, name);
    return { sessionId: name.slice(0, -'.json'.length), path, at: statIfExists(path)?.mtimeMs ?? 0 };
  });
}

/** Newest first. */
export function recentStarts(home: string, project: Project, count: number): StartRecord[] {
  const latest = ledgerFiles(home, project)
    .sort((a, b) => b.at - a.at)
    .slice(0, count);
  const starts = latest.flatMap(({ sessionId }) => readLedger(home, project, sessionId).starts);
  return starts.sort((a, b) => b.at - a.at).slice(0, count);
}

export function pruneLedgers(home: string, project: Project, now: number): void {
  for (const { path, at } of ledgerFiles(home, project)) if (now - at > KEEP_FOR) removeFile(path);
}
