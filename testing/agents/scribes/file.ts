import { appendFileSync, mkdirSync, rmSync, statSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';

export function appendRow(path, row) {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, `${JSON.stringify(row)}\n`);
}

/** The part of a scribe that is the same for any append-only file. */
export function fileScribe(path, writePrompt) {
  const turnStarts = [];
  return {
    path,
    prompt(text) {
      turnStarts.push(statSync(path, { throwIfNoEntry: false })?.size ?? 0);
      writePrompt(text);
    },
    rewind: () => truncateSync(path, turnStarts.pop()),
    remove: () => rmSync(path),
  };
}
