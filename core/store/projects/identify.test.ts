import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/unit';
import { projectOf } from './identify';

test('subfolders and worktrees belong to their repository', () => {
  const box = sandbox();
  const gitFolder = join(box.project, '.git', 'worktrees', 'fix');
  box.write(join(gitFolder, 'commondir'), '../..\n');
  box.write(join(box.user, 'fix', '.git'), `gitdir: ${gitFolder}\r\n`);
  mkdirSync(join(box.project, 'src'));
  expect(projectOf(join(box.user, 'fix'))).toEqual(projectOf(box.project));
  expect(projectOf(join(box.project, 'src'))).toMatchObject({ name: 'shop-api', root: box.project });
});

test('folders that look alike are different projects', () => {
  const { root } = sandbox();
  const ids = ['a/api', 'b/api', '文档', '代码'].map((folder) => projectOf(join(root, folder)).id);
  expect(new Set(ids).size).toBe(4);
});
