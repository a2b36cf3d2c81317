// The built hooks, worker and command, with real git.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { captureSandbox } from '../../../testing/capture';
import { killAt } from '../../../testing/sandbox';
import { startService } from '../../../testing/unit';
import { MINUTE } from '../../rules/time';
import { listFolder } from '../../store/files/read';

function world() {
  const made = captureSandbox();
  const { box } = made;
  const git = (cwd, ...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd,
      env: box.env,
      stdio: 'pipe',
      encoding: 'utf8',
    });
  git(box.project, 'init');
  git(box.project, 'commit', '--allow-empty', '-m', 'First');
  return {
    ...made,
    git,
    start: (id, cwd, env = {}) => box.hook('SessionStart', id, { cwd, source: 'startup' }, env).stdout,
    cli: (cwd, ...args) => box.cli(args, { cwd }).stdout,
    projects: () => listFolder(join(box.home, 'projects')),
  };
}

const deadPid = () => ({ CLAUDE_PID: String(spawnSync(process.execPath, ['-e', '0']).pid) });

test('a killed session gets one record and no model, wherever its transcript lies, and carries on if resumed', () => {
  const { box, start, turn, texts, calls, jobs, capture } = world();
  for (const id of ['killed', 'misplaced']) {
    start(id, box.project, deadPid());
    turn(id, `Words of ${id}`);
  }
  start('script', box.project, { ...deadPid(), CLAUDE_CODE_ENTRYPOINT: 'sdk-cli' });
  start('alive', box.project);
  for (const id of ['script', 'alive']) turn(id, 'Not for a record');
  const elsewhere = join(box.claudeDir, 'projects', 'elsewhere', 'misplaced.jsonl');
  mkdirSync(dirname(elsewhere));
  renameSync(box.transcriptPath('misplaced'), elsewhere);
  for (let step = 1; box.worker(killAt(step)).status !== 0; step += 3) {
    // Three deaths in a row would set a job aside.
    for (const job of jobs()) box.write(join(box.home, 'capture', 'queue', `${job.key}.json`), { ...job, deaths: 0 });
  }
  box.worker();
  expect(
    texts('record')
      .map((text) => /> Words of (\w+)/.exec(text)[1])
      .sort(),
  ).toEqual(['killed', 'misplaced']);
  expect([calls(), jobs()]).toEqual([[], []]);

  turn('killed', 'After resuming');
  capture('killed', 'end');
  expect(texts('record').filter((text) => text.includes('> Words of killed'))).toHaveLength(1);
  expect(calls()).toEqual([expect.stringContaining('After resuming')]);
});

test('the running app captures a killed session without any other hook', async () => {
  const { box, start, turn, texts } = world();
  const { after } = await startService(box);
  turn('a', 'Last words');
  start('a', box.project, deadPid());
  await after(MINUTE);
  await after(MINUTE);
  await expect.poll(() => texts('record'), { timeout: 20_000 }).toEqual([expect.stringContaining('Last words')]);
});

test('a worktree’s records go to its repository, whenever it is removed and whatever takes its place', () => {
  const { box, git, start, turn, queue, texts, projects } = world();
  const [early, late, killed] = ['early', 'late', 'killed'].map((id) => {
    const cwd = join(box.user, id);
    git(box.project, 'worktree', 'add', cwd);
    if (id !== 'late') start(id, cwd, id === 'killed' ? deadPid() : {});
    turn(id, `Work ${id}`);
    return cwd;
  });
  queue('late', 'end', { cwd: late });
  for (const cwd of [early, late, killed]) git(box.project, 'worktree', 'remove', cwd);
  queue('early', 'end', { cwd: early });
  git(box.user, 'init', late);
  box.worker();
  expect(texts('record').map((text) => /repo: (.*)/.exec(text)[1])).toEqual(['shop-api', 'shop-api', 'shop-api']);
  expect(projects()).toHaveLength(1);
});

test('a renamed repository keeps its memory, pins, notes and settings, even if the hook that finds it is killed', () => {
  const { box, git, start, cli, projects } = world();
  box.configure({ memory: { dirs: { [box.project]: '~/chosen' } }, compact: { auto_projects: ['~/shop-api'] } });
  box.cli(['remember'], { input: 'The handoff' });
  box.cli(['pin', 'The pin']);
  box.write(join(box.home, 'library/notes/shop-api/a.md'), '# The note');
  box.worker();
  const moved = join(box.user, 'store');
  renameSync(box.project, moved);
  for (let step = 1; box.hook('SessionStart', 'k', { cwd: moved }, killAt(step)).status !== 0; step++);
  git(box.user, 'clone', moved, box.project);
  for (const round of [1, 2]) {
    expect(start(`clone${round}`, box.project)).not.toMatch(/The (pin|handoff)/);
    const text = start(`moved${round}`, moved);
    for (const part of ['The pin', 'handoff', 'The note']) expect(text).toContain(part);
    box.worker();
  }
  expect(JSON.parse(box.read(box.home, 'config.json'))).toMatchObject({
    memory: { dirs: { [moved]: '~/chosen' } },
    compact: { auto_projects: [moved] },
  });
  expect(cli(moved, 'notes', 'list')).toContain('The note');
  expect([projects().length, git(moved, 'status', '--porcelain', '--ignored')]).toEqual([2, '']);
});

test('after a move to another disk doctor says what to do, and that works', () => {
  const { box, start, cli } = world();
  box.cli(['pin', 'The pin']);
  const id = basename(box.json('memory').dir);
  const moved = join(box.root, 'disk', 'shop-api');
  cpSync(box.project, moved, { recursive: true });
  expect(cli(moved, 'doctor')).not.toContain('reattach');
  rmSync(box.project, { recursive: true });
  expect(start('a', moved)).not.toContain('The pin');
  for (const cwd of [moved, box.user]) expect(cli(cwd, 'doctor')).toContain(`"tidemark reattach ${id}"`);
  expect(cli(moved, 'reattach')).toContain(id);
  cli(moved, 'reattach', id);
  expect(start('b', moved)).toContain('The pin');
  expect(cli(moved, 'doctor')).not.toContain('reattach');
  expect(existsSync(box.project)).toBe(false);
});

test('when a clone in its old place is used first, doctor offers the moved repository its project back', () => {
  const { box, git, start, cli } = world();
  box.cli(['pin', 'The pin']);
  const id = basename(box.json('memory').dir);
  const moved = join(box.user, 'store');
  renameSync(box.project, moved);
  git(box.user, 'clone', moved, box.project);
  start('a', box.project);
  start('b', moved);
  expect(cli(moved, 'doctor')).toContain(`"tidemark reattach ${id}"`);
  cli(moved, 'reattach', id);
  expect([start('c', moved), start('d', box.project)].map((text) => text.includes('The pin'))).toEqual([true, false]);
});

test('memory kept inside a repository waits for it after a rename, and its old folder is not made again', () => {
  const { box, turn, queue, start, jobs } = world();
  box.configure({ notes: { use_model: false }, memory: { dirs: { [box.project]: '.memory' } } });
  box.write(join(box.project, '.memory', 'handoff.md'), 'Carry on with the refunds');
  start('first', box.project);
  for (const id of ['1', '2']) {
    turn(id, `turn-${id}`);
    queue(id, 'end');
  }
  const renamed = join(box.user, 'store');
  renameSync(box.project, renamed);
  box.worker();
  expect(existsSync(box.project)).toBe(false);
  expect(box.cli(['notes'], { cwd: box.user }).stdout).toMatch(/2 captures waiting: .* is gone.*reattach it/);
  expect(start('second', renamed)).toContain('refunds');
  for (const job of jobs()) box.write(join(box.home, 'capture', 'queue', `${job.key}.json`), { ...job, nextAt: 0 });
  box.worker();
  expect(start('third', renamed).match(/turn-\d/g)).toEqual(['turn-1', 'turn-2']);
});
