import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { IS_WINDOWS } from '../../../testing/sandbox';
import { sandbox } from '../../../testing/unit';
import { eventually } from '../../../testing/waiting';
import { FolderWatcher } from './watcher';

// Windows may keep the name of a deleted folder for as long as it is watched.
test.skipIf(IS_WINDOWS)('a folder that is deleted and made again between two looks is watched anew', async () => {
  const box = sandbox();
  const names = [];
  const watcher = new FolderWatcher((_, name) => names.push(name));
  onTestFinished(() => void watcher.sync([]));
  expect([watcher.sync([box.project]), watcher.sync([box.project])]).toEqual([true, false]);
  // File times are coarse.
  await sleep(20);
  rmdirSync(box.project);
  mkdirSync(box.project);
  expect(watcher.sync([box.project])).toBe(true);
  await eventually(() => {
    box.write(join(box.project, 'new'), '');
    expect(names).toContain('new');
  });
});
