// The command line of 0.1.0, as a script uses it. The tests share one home, and run in order.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { BIN, createSandbox, IS_LINUX } from '../../testing/sandbox';
import {
  collectShapes,
  collectUses,
  RELEASED,
  releasedModule,
  serve,
  writeNote,
  writeOmpSession,
} from '../../testing/surface';
import { sandbox } from '../../testing/unit';

const shapes = collectShapes('commands');
const uses = collectUses(RELEASED.commands);
let box = null;

/** Not `box.cli`, so that commands can overlap, with each other and with the module's answers. */
function run(args, input = '') {
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [BIN, ...args], { env: box.env, cwd: box.project }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin.on('error', () => {}).end(input);
  });
}

async function text(args, { input = '', status = 0 } = {}) {
  uses.add(args[0], args.slice(1));
  const result = await run(args, input);
  expect(result.status, `${args.join(' ')}: ${result.stderr}`).toBe(status);
  return result.stdout;
}

const json = async (args, options = {}) => shapes.add(args[0], JSON.parse(await text([...args, '--json'], options)));

async function start(home, args) {
  uses.add(args[0], args.slice(1));
  const server = await serve(home, args);
  onTestFinished(server.stop);
  return server;
}

describe.runIf(IS_LINUX)('the commands of 0.1.0', () => {
  beforeAll(() => {
    box = createSandbox();
    box.finishTurn('heavy-1', 450_000);
    releasedModule(box, 'heavy-1').report({ autoCompactTokens: 500_000 });
  });
  afterAll(() => box.remove());

  test('help and version', async () => {
    const [versions, helps, usages] = await Promise.all(
      [
        [['--version'], ['-v']],
        [['help'], ['--help'], ['-h']],
        [
          ['status', '--help'],
          ['status', '-h'],
        ],
      ].map((forms) => Promise.all(forms.map((args) => text(args)))),
    );
    for (const version of versions) expect(version).toMatch(/^\d+\.\d+\.\d+\S*\n$/);
    for (const help of helps) expect(help).toContain('tidemark measure');
    for (const usage of usages) expect(usage).toContain('--all');
  });

  test('a mistake exits with 1, and says so on standard error alone', async () => {
    const mistakes = [
      ['no-such-command'],
      ['status', '--no-such-flag'],
      ['measure', 'missing.jsonl', '--json'],
      ['compact', 'nobody'],
      ['remember'],
    ];
    for (const result of await Promise.all(mistakes.map((args) => run(args))))
      expect(result).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(/\S/) });
  });

  test('measure and statusline', async () => {
    const paths = [
      box.transcriptPath('heavy-1'),
      writeOmpSession(box, join(box.user, '.omp', 'agent'), 'omp-1', 7000),
      box.transcript('compacted').prompt('Go on.').reply(9000).compact('A summary.').path,
      box.transcript('unanswered').prompt('Go on.').path,
    ];
    expect(await Promise.all(paths.map((path) => json(['measure', path])))).toMatchObject([
      { contextTokens: 450_000, state: 'measured' },
      { contextTokens: 7000, state: 'measured' },
      { contextTokens: null, state: 'compacted' },
      { contextTokens: null, state: 'unmeasured' },
    ]);
    const input = JSON.stringify({ session_id: 'heavy-1', transcript_path: paths[0] });
    expect(await text(['statusline'], { input })).toMatch(/^.*450k.*\n$/);
  });

  test('status', async () => {
    for (const id of ['a', 'b', 'c']) box.transcript(`closed-${id}`).prompt('Go on.').reply(1000);
    box.write(box.transcriptPath('bare'), '{"type":"user","message":{"role":"user","content":"Hello."}}\n');
    const [status, some, all] = await Promise.all([json(['status']), text(['status']), text(['status', '--all'])]);
    expect(status.isRunning).toBe(false);
    expect(status.sessions).toHaveLength(8);
    expect(status.sessions[0]).toMatchObject({
      id: 'heavy-1',
      contextTokens: 450_000,
      state: 'measured',
      nudge: 'not-idle',
      remindersSent: 0,
      activity: 'idle',
      activeAt: expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]+Z$/),
      agent: 'claude-code',
      title: 'Fix the checkout flow',
      project: box.project,
      branch: 'main',
      threshold: { tokens: 350_000, source: 'share' },
      autoCompact: { tokens: 500_000, isEstimate: false },
    });
    expect(status.sessions.find(({ id }) => id === 'omp-1')).toMatchObject({
      agent: 'omp',
      activity: 'unknown',
      nudge: 'not-open',
    });
    const shownIn = (output) => status.sessions.filter(({ id }) => output.includes(`${id.slice(0, 8)})`)).length;
    expect([shownIn(some), shownIn(all)]).toEqual([6, 8]);
  });

  test('compact', async () => {
    const module = releasedModule(box, 'heavy-1');
    const [done] = await Promise.all([
      json(['compact', 'heavy']),
      module.takeRequest().then((answer) => answer('done')),
    ]);
    expect(done).toMatchObject({ id: 'heavy-1', tokensBefore: 450_000 });

    module.report({ isAutoCompactOff: true, refusal: 'Not in this mode.' });
    const [refused, status] = await Promise.all([run(['compact', 'heavy-1']), json(['status'])]);
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('Not in this mode.') });
    expect(status.sessions[0].autoCompact).toMatchObject({ tokens: 1_000_000, isOff: true });
  });

  test('pin', async () => {
    const [shared, own] = [
      { text: 'Use pnpm.', sessionId: null },
      { text: 'Keep the API.', sessionId: 'heavy-1' },
    ];
    await text(['pin', 'Use', 'pnpm.']);
    expect((await json(['pin', own.text, '--session', 'heavy'])).pins).toMatchObject([shared, own]);
    await text(['pin', own.text, '--session', 'heavy', '--remove']);
    expect((await json(['pin'])).pins).toMatchObject([shared]);
  });

  test('remember and memory', async () => {
    const first = await json(['remember'], { input: 'Start with refunds.' });
    const second = await json(['remember'], { input: 'Finish the invoices.' });
    expect(box.read(second.previous)).toBe('Start with refunds.\n');
    expect(box.read(second.path)).toBe('Finish the invoices.\n');

    const [memory, compacted, plain] = await Promise.all([
      json(['memory']),
      json(['memory', '--source', 'compact']),
      text(['memory', '--text']),
    ]);
    expect(first.path).toBe(join(memory.dir, 'handoff.md'));
    expect(memory).toMatchObject({ budget: 9000, handoffDeliveries: 0, bytes: Buffer.byteLength(memory.text) });
    expect(memory.text).toContain('Finish the invoices.');
    expect(plain).toBe(`${memory.text}\n`);
    expect(memory.sections.map(({ name }) => name)).toEqual(expect.arrayContaining(RELEASED.sections));
    expect([memory, compacted].map(({ sections }) => sections.find(({ name }) => name === 'handoff'))).toMatchObject([
      { path: first.path, bytes: 21, injected: true, listed: false, reason: 'injected' },
      { injected: false, listed: true, reason: 'after-compaction' },
    ]);
  });

  test('notes', async () => {
    const path = writeNote(box, 'notes/shop-api/money.md', 'Money');
    writeNote(box, 'docs/blog/adr/static.md', 'Static pages');
    box.write(join(box.home, 'library', 'docs', 'shop-api', 'plain.md'), '# Plain\n');
    const forms = [['list'], ['search', 'cents'], ['search', 'cents', '--all'], ['--all', '--type', 'adr']];
    const lists = await Promise.all(forms.map((args) => json(['notes', ...args])));
    expect(lists.map(({ notes }) => notes.map(({ title }) => title).sort())).toEqual([
      ['Money', 'Plain'],
      ['Money'],
      ['Money', 'Static pages'],
      ['Static pages'],
    ]);
    expect(lists[1].notes).toMatchObject([
      { path, type: 'note', tags: ['billing'], date: '2026-01-02', session: 'earlier' },
    ]);
  });

  test('install, doctor and uninstall', async () => {
    const extension = join(box.user, '.omp', 'agent', 'extensions', 'tidemark.js');
    const settings = join(box.claudeDir, 'settings.json');
    box.write(settings, { theme: 'dark' });
    const results = ({ checks }) => Object.fromEntries(checks.map(({ name, result }) => [name, result]));
    expect(results(await json(['doctor'], { status: 1 }))).toMatchObject({ 'Claude Code': 'fail' });

    await json(['install', '--statusline']);
    expect(JSON.parse(box.read(settings))).toMatchObject({
      enabledPlugins: { 'tidemark@tidemark': true },
      statusLine: { type: 'command' },
    });
    expect(existsSync(extension)).toBe(false);
    await json(['install', '--omp', '--model-notes']);
    expect(existsSync(extension)).toBe(true);
    expect(JSON.parse(box.read(box.home, 'config.json')).notes.use_model).toBe(true);
    expect(results(await json(['doctor']))).toMatchObject({
      Home: 'ok',
      'Claude Code': 'ok',
      OMP: 'ok',
      Hooks: 'ok',
      Service: 'note',
      Memory: 'ok',
      Notes: 'ok',
      Sessions: 'ok',
    });

    await json(['uninstall']);
    expect(JSON.parse(box.read(settings))).toEqual({ theme: 'dark' });
    expect(existsSync(extension)).toBe(false);
  });

  test('serve', async () => {
    // A port that is taken shows that the flag is obeyed. A free one could be lost to another test.
    const taken = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void taken.close());
    await once(taken, 'listening');
    const port = String(taken.address().port);
    await expect(start(box, ['serve', '--port', port])).rejects.toThrow(port);

    const server = await start(box, ['serve', '--port', '0', '--json']);
    const { url } = shapes.add('serve', JSON.parse(server.output()));
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]+\/$/);
    const [status, second] = await Promise.all([json(['status']), run(['serve', '--port', '0'])]);
    expect(status.isRunning).toBe(true);
    expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining(url) });
    expect(await server.stop()).toBe(0);
  });

  test('without a display, no command, open and demo serve the dashboard', async () => {
    const servers = await Promise.all([[], ['open', '--json'], ['demo']].map((args) => start(sandbox(), args)));
    const [bare, open, demo] = servers;
    const { url } = shapes.add('open', JSON.parse(/^\{.*/m.exec(open.output())[0]));
    expect((await fetch(url)).headers.get('content-type')).toContain('text/html');
    expect(await bare.snapshot()).toMatchObject({ host: 'server', isSample: false });
    expect(await demo.snapshot()).toMatchObject({ host: 'server', isSample: true });
    expect(await Promise.all(servers.map(({ stop }) => stop()))).toEqual([0, 0, 0]);
  });

  test('every command and flag was used, and every field is still there', () => {
    uses.expectAll();
    shapes.expectKept();
  });
});
