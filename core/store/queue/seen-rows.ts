// The ids of the rows that have been captured, because a fork copies its parent's rows into a new transcript.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '../../rules/hash';
import { pathIn } from '../files/home';
import { listFolder } from '../files/read';
import { writeAtomic } from '../files/write';

const BYTES_EACH = Float64Array.BYTES_PER_ELEMENT;

const folderOf = (home: string, projectId: string): string => pathIn(home, 'projects', projectId, 'captured-rows');

/** 52 bits, so that a million rows take 8 MB. */
export const rowNumber = (rowId: string): number => Number.parseInt(hashOf(rowId).slice(3), 16);

export function saveSeenRows(home: string, projectId: string, key: string, rows: ReadonlySet<number>): void {
  writeAtomic(join(folderOf(home, projectId), `${key}.ids`), new Uint8Array(Float64Array.from(rows).buffer), {
    durable: true,
  });
}

/** Leaves out the job's own rows, which a killed run of it may have saved. */
export function loadSeenRows(home: string, projectId: string, key: string): (row: number) => boolean {
  const folder = folderOf(home, projectId);
  const names = listFolder(folder).filter((name) => name.endsWith('.ids') && name !== `${key}.ids`);
  const files = names.map((name) => readFileSync(join(folder, name)));
  const bytes = new Uint8Array(
    Buffer.concat(files.map((file) => file.subarray(0, file.length - (file.length % BYTES_EACH)))),
  );
  const sorted = new Float64Array(bytes.buffer).sort();
  return (row) => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((sorted[middle] as number) < row) low = middle + 1;
      else high = middle;
    }
    return sorted[low] === row;
  };
}
