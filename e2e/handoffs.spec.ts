import { join } from 'node:path';
import { repository } from '../testing/worktrees';
import { expect, test } from './rig/fixtures';

const marks = (text) => [...new Set(text.match(/FILE-\d+-END/g))].sort();

test('after /clear in a worktree, a session has its own handoff, the cleared work and word of its pins', async ({
  box,
  api,
  claude,
}) => {
  box.cli(['install']);
  repository(box);
  api.reply = (prompt) =>
    /The user adds: (\w+)/.test(prompt) ? `<handoff>HANDOFF-${/The user adds: (\w+)/.exec(prompt)[1]}</handoff>` : '';
  await claude.start('--worktree', 'refunds');
  await claude.turn('Round the refunds down');
  const lastReply = /Mock reply \d+/.exec(claude.screen())[0];
  await claude.send('/pin Never touch the billing tables');
  await claude.sees('Pinned');
  await claude.send('/remember mine');
  await claude.sees('Tidemark saved the handoff');
  await claude.ask('/remember search', '--worktree', 'search');
  await claude.ask('/remember neighbour', '--worktree', 'refunds');
  const { handoffs } = box.json('memory');
  expect(handoffs.map(({ path }) => box.read(path))).toEqual(['HANDOFF-neighbour\n', 'HANDOFF-search\n']);

  await claude.send('/clear');
  await claude.sees('1 pin stayed with the cleared session');
  await claude.turn('Go on');
  const { text } = api.ofKind('text').at(-1);
  expect(text.match(/HANDOFF-\w+/g)).toEqual(['HANDOFF-mine']);
  expect(text).toContain('branch worktree-refunds, worktree refunds, written');
  expect(text).toContain(handoffs[1].path);
  expect(text).toMatch(
    new RegExp(`just cleared.*\n.*${lastReply}.*\n.*did not follow.*\n- Never touch the billing tables`),
  );
});

test('the files that the Memory screen says Claude Code loads are those that reach its model', async ({
  box,
  api,
  claude,
}) => {
  const { git } = repository(box);
  const memory = join(box.claudeDir, 'projects', box.project.replace(/[^a-zA-Z0-9]/g, '-'), 'memory', 'MEMORY.md');
  const files = {
    [join(box.claudeDir, 'CLAUDE.md')]: 'See @mine.md',
    [join(box.claudeDir, 'mine.md')]: '',
    [join(box.claudeDir, 'rules', 'style.md')]: '',
    [join(box.user, 'CLAUDE.md')]: '',
    [join(box.user, 'outside.md')]: '',
    ...Object.fromEntries(
      Object.entries({
        'CLAUDE.md': 'Read @docs/1.md and @../outside.md but not `@docs/code.md`',
        'CLAUDE.local.md': '',
        'AGENTS.md': '',
        '.claude/CLAUDE.md': '',
        '.claude/rules/deep/always.md': '',
        '.claude/rules/scoped.md': '---\npaths:\n  - "src/**"\n---',
        '.claude/rules/excluded.md': '',
        'src/CLAUDE.md': '',
        'docs/code.md': '',
        ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((depth) => [`docs/${depth}.md`, `@${depth + 1}.md`])),
      }).map(([name, text]) => [join(box.project, name), text]),
    ),
    [memory]: '',
  };
  const paths = Object.keys(files);
  for (const [index, path] of paths.entries())
    box.write(
      path,
      `${files[path]}\nFILE-${index}-END\n${path === memory ? '- A line.\n'.repeat(300) : ''}`.trimStart(),
    );
  box.write(join(box.claudeDir, 'settings.json'), { claudeMdExcludes: ['**/excluded.md'] });
  git(box.project, 'add', 'CLAUDE.md', 'docs');
  git(box.project, 'commit', '-m', 'Instructions');

  for (const [cwd, ...flags] of [
    [box.project],
    [join(box.project, '.claude', 'worktrees', 'inner'), '--worktree', 'inner'],
  ]) {
    await claude.ask('Hello', ...flags);
    const sent = JSON.stringify(api.ofKind('text').at(-1).body);
    const [{ files: listed }] = JSON.parse(box.cli(['memory', '--json'], { cwd }).stdout).own;
    expect(marks(listed.map(({ path }) => box.read(path)).join())).toEqual(marks(sent));
    expect(listed.at(-1)).toMatchObject({ path: memory, kind: 'memory', wholeBytes: box.read(memory).length });
    const lines = (text) => text.match(/- A line\.\\n/g).length;
    expect(lines(JSON.stringify(box.read(memory).slice(0, listed.at(-1).bytes)))).toBe(lines(sent));
  }
});

test('in OMP, /new brings the folder’s handoff, the last work and word of the pins, and its own files are listed', async ({
  box,
  omp,
}) => {
  box.cli(['install', '--omp']);
  const { git, addWorktree } = repository(box);
  git(box.project, 'switch', '-c', 'refunds');
  box.cli(['remember'], { input: 'HANDOFF-refunds' });
  box.cli(['remember'], { input: 'HANDOFF-search', cwd: addWorktree('search') });
  const memories = join(omp.folder, 'memories', `-${box.project.replaceAll('/', '-')}--`);
  const paths = [
    join(omp.folder, 'AGENTS.md'),
    join(box.claudeDir, 'CLAUDE.md'),
    join(box.user, 'AGENTS.md'),
    ...['AGENTS.md', 'CLAUDE.md', 'imported.md'].map((name) => join(box.project, name)),
    ...['memory_summary.md', 'learned.md'].map((name) => join(memories, name)),
  ];
  for (const [index, path] of paths.entries())
    box.write(path, `- FILE-${index}-END${path.endsWith('AGENTS.md') ? ' @imported.md' : ''}\n`);
  omp.configure({ memory: { backend: 'local' } });

  await omp.terminal.start();
  await omp.terminal.send('Round the refunds down');
  await omp.terminal.sees('Mock text');
  await omp.terminal.send('/tidemark-pin Never touch the billing tables');
  await omp.terminal.sees('Pinned');
  await omp.terminal.send('/new');
  await omp.terminal.sees('1 pin stayed with the cleared session');
  await omp.terminal.send('Go on');
  await expect.poll(() => omp.model.last().text).toContain('Go on');
  const { text, messages } = omp.model.last();
  expect(text.match(/HANDOFF-\w+/g)).toEqual(['HANDOFF-refunds']);
  expect(text).toMatch(/just cleared.*\nRound the refunds down: Mock text.*\n.*did not follow/);
  const [{ agent, files }] = box.json('memory').own;
  expect([agent, marks(files.map(({ path }) => box.read(path)).join())]).toEqual([
    'OMP',
    marks(JSON.stringify(messages)),
  ]);
});
