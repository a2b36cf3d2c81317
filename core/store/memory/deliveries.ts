// How often each handoff has been given: a tally with a line for each time. Appending needs no lock, however many
// sessions start at once.

import { existsSync, readFileSync } from 'node:fs';
import { hashOf } from '../../rules/hash';
import { pathIn } from '../files/home';
import { appendText, removeFile } from '../files/write';
import type { Place } from '../projects/projects';

const LISTED = ' listed';

/** One count. A handoff with other words has another fingerprint, so it is a new one whoever wrote it. */
export interface Counter {
  worktree?: string;
  fingerprint: string;
}

export interface Deliveries {
  /** Starts that were given the handoff or told of it. */
  total: number;
  /** Those that were given it in full. */
  shown: number;
}

export const fingerprintHandoff = (text: string | undefined): string => hashOf(text?.trim() ?? '');

const tallyPath = ({ home, project }: Place, worktree: string | undefined): string =>
  pathIn(home, 'projects', project.id, `handoff-deliveries${worktree ? `/${worktree}` : ''}.txt`);

export function deliveriesOf(place: Place, { worktree, fingerprint }: Counter): Deliveries {
  const path = tallyPath(place, worktree);
  const tally = existsSync(path) ? readFileSync(path, 'utf8') : '';
  const count = (line: string): number => tally.split(line).length - 1;
  return { total: count(fingerprint), shown: count(fingerprint) - count(fingerprint + LISTED) };
}

export function countDelivery(place: Place, { worktree, fingerprint }: Counter, isShown: boolean): void {
  appendText(tallyPath(place, worktree), `${fingerprint}${isShown ? '' : LISTED}\n`);
}

export const resetDeliveries = (place: Place): void => removeFile(tallyPath(place, place.worktreeName));
