import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder } from '../../../testing/released-home';
import { sandbox } from '../../../testing/unit';
import { hashOf } from '../../rules/hash';
import { loadSettings } from '../settings/load';
import { projectOf, projectOfWork } from './identify';
import { knownProject, placeOf, registerProject } from './projects';
import { reattach, saveMoves } from './reattach';

function world() {
  const box = sandbox();
  const at = (...path) => join(box.user, ...path);
  const repository = (name) => {
    mkdirSync(at(name, '.git'), { recursive: true });
    return at(name);
  };
  const where = () => ({ home: box.home, env: box.env, settings: loadSettings(box.home, box.env).values });
  const find = (name) => projectOf(box.home, at(name));
  return {
    box,
    at,
    repository,
    where,
    find,
    /** What a session's start does. */
    use(name) {
      const project = find(name);
      registerProject(box.home, project);
      return project.id;
    },
    move: (from, to) => renameSync(at(from), at(to)),
    folders(name) {
      const { settings } = placeOf(where(), find(name));
      return [settings['memory.dirs'], settings['compact.auto_projects']];
    },
  };
}

test('subfolders and worktrees belong to their repository, and a submodule stands alone', () => {
  const { box, at, find, use, move } = world();
  const gitFolder = join(box.project, '.git', 'worktrees', 'fix');
  box.write(join(gitFolder, 'commondir'), '../..\n');
  box.write(at('fix', '.git'), `gitdir: ${gitFolder}\r\n`);
  box.write(at('shop-api/lib/.git'), 'gitdir: ../.git/modules/lib\n');
  mkdirSync(join(box.project, 'src'));
  for (const folder of ['fix', 'shop-api/src', 'shop-api/.claude/worktrees/removed'])
    expect(find(folder)).toEqual({
      id: `shop-api-${hashOf(box.project).slice(0, 8)}`,
      name: 'shop-api',
      root: box.project,
    });
  expect(find('shop-api/lib').name).toBe('lib');

  const id = use('shop-api');
  move('shop-api', 'store');
  use('store');
  expect(find('fix')).toMatchObject({ id, root: at('store') });
});

test('folders that look alike are different projects', () => {
  const { find } = world();
  expect(new Set(['a/api', 'b/api', '文档', '代码'].map((folder) => find(folder).id)).size).toBe(4);
});

test('a project follows its folder, and neither a copy nor a clone in its old place takes it', async () => {
  const { box, at, repository, find, use, move } = world();
  repository('a');
  const id = use('a');
  const waiting = { project: find('a'), cwd: at('a') };
  // On Windows, `cpSync` can abort Node over a path that is not ASCII.
  await cp(at('a'), at('copy'), { recursive: true, preserveTimestamps: true });
  move('a', 'b');
  expect(use('copy')).not.toBe(id);
  expect(use('b')).toBe(id);
  expect(find('a/src')).toEqual({ id, name: 'b', root: at('b'), formerNames: ['a'] });

  repository('a');
  const clone = use('a');
  expect(clone).not.toBe(id);
  registerProject(box.home, waiting.project);
  expect([use('a'), use('b'), projectOfWork(box.home, waiting).root]).toEqual([clone, id, at('b')]);
  expect(filesUnder(at('b'))).toEqual([]);
});

test('a repository that is deleted and cloned again in its place is the same project', () => {
  const { at, repository, use, move } = world();
  repository('a');
  const id = use('a');
  rmSync(at('a'), { recursive: true });
  repository('elsewhere');
  expect(use('elsewhere')).not.toBe(id);
  repository('a');
  expect(use('a')).toBe(id);
  move('a', 'b');
  expect(use('b')).toBe(id);
});

test('settings follow a move before it is noted, before it is saved, and after', () => {
  const { box, at, repository, where, use, move, folders } = world();
  mkdirSync(join(repository('a'), 'src'));
  use('a');
  box.configure({ memory: { dirs: { '~/a': '~/a/.memory', '~/x': 'm' } }, compact: { auto_projects: ['~/a/src'] } });
  move('a', 'b');
  const followed = [{ [at('b')]: at('b', '.memory'), '~/x': 'm' }, [at('b')]];
  expect(folders('b')).toEqual(followed);
  use('b');
  repository('a');
  expect([folders('a'), folders('b')]).toEqual([followed, followed]);

  const config = box.read(box.home, 'config.json');
  box.configure(`${config},`);
  saveMoves(where());
  box.configure(config);
  saveMoves(where());
  const { memory, compact } = JSON.parse(box.read(box.home, 'config.json'));
  expect([memory.dirs, compact.auto_projects]).toEqual(followed);
});

test('two projects that swap folders each keep what is theirs', () => {
  const { box, at, repository, where, use, move, folders } = world();
  const ids = ['a', 'b'].map((name) => repository(name) && use(name));
  box.configure({ memory: { dirs: { '~/a': '~/of-a', '~/b': '~/of-b' } } });
  move('a', 'c');
  move('b', 'a');
  move('c', 'b');
  expect(use('b')).toBe(ids[0]);
  saveMoves(where());
  expect(use('a')).toBe(ids[1]);
  expect(folders('a')[0]).toEqual({ [at('b')]: '~/of-a', [at('a')]: '~/of-b' });
});

test('reattaching keeps the project that it replaces, and can be done twice and undone', () => {
  const { box, at, repository, where, use, folders } = world();
  const [old, fresh] = ['a', 'b'].map((name) => repository(name) && use(name));
  box.configure({ memory: { dirs: { '~/a': '~/of-a', '~/b': '~/of-b' } } });
  for (const [id, dir] of [
    [old, '~/of-a'],
    [old, '~/of-a'],
    [fresh, '~/of-b'],
  ]) {
    reattach(where(), id, at('b'));
    expect([use('b'), folders('b')[0][at('b')]]).toEqual([id, dir]);
  }
  reattach(where(), old, at('a'));
  expect([use('a'), use('b'), folders('a')[0]]).toEqual([old, fresh, { [at('a')]: '~/of-a', [at('b')]: '~/of-b' }]);
  expect(() => reattach(where(), old, at('a/typo'))).toThrow();
  expect(knownProject(box.home, old).root).toBe(at('a'));
});

test('a repository inside a folder that moves keeps its own settings', () => {
  const { box, at, repository, where, use, move, folders } = world();
  const inner = ['work/a', 'work/b'].map((name) => repository(name) && use(name));
  use('work');
  box.configure({
    memory: { dirs: { '~/work/a': '.memory', '~/work/b': '~/work/of-b' } },
    compact: { auto_projects: ['~/work/a'] },
  });
  move('work', 'job');
  use('job');
  saveMoves(where());
  const followed = [{ [at('job/a')]: '.memory', [at('job/b')]: at('job/of-b') }, [at('job/a')]];
  expect(folders('job')).toEqual(followed);
  expect([use('job/a'), use('job/b')]).toEqual(inner);
  expect(folders('job/a')).toEqual(followed);
});
