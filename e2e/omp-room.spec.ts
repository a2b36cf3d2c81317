import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readCarried } from '../core/rules/for-model/words';
import { readText } from '../core/store/files/read';
import { expect, test } from './rig/fixtures';

const RULE = 'let’s keep British spelling';
const HEADING = '# The user’s earlier messages';
const filler = 'It explains a decision at some length. '.repeat(6);
const count = (text, part) => text.split(part).length - 1;
const carried = ({ text }) => readCarried(text.slice(text.indexOf(HEADING))).messages;
const session = (box) => box.json('status').sessions[0];
const transcript = (box) => Object.values(box.sidecar())[0].transcript_path;

function expectRuleOnce(omp) {
  const { text } = omp.model.last();
  expect([count(text, RULE), count(text, HEADING)]).toEqual([1, 1]);
}

/** What the model is given for a call of a tool. */
async function call(omp, tool, input) {
  omp.model.steps.push({ tool, input });
  await omp.turn('Go on.');
  return omp.model.last().messages.at(-1).content;
}

test.beforeEach(({ box }) => void expect(box.cli(['install', '--omp']).status).toBe(0));

test('words said once are in every request once, through three summaries, a restart and a fork', async ({
  box,
  omp,
}) => {
  omp.configure({ compaction: { keepRecentTokens: 100 } });
  await omp.start();
  // Memory names a session by its first message.
  await omp.turn('Write the guide.');
  await omp.turn(RULE);
  for (const round of [1, 2, 3]) {
    await omp.turn(`Old ${round}. ${filler.repeat(3)}`);
    await omp.turn(`Kept ${round}. [[ctx=1001]]`);
    await omp.send({ type: 'compact' });
    if (round === 2) await omp.exit().then(() => omp.start('--continue'));
    await omp.turn(`After ${round}.`);
    expectRuleOnce(omp);
    for (const said of [`Old ${round}.`, `Kept ${round}.`]) expect(count(omp.model.last().text, said)).toBe(1);
    expect(carried(omp.model.last()).join()).not.toContain(`Kept ${round}.`);
  }
  const earlier = omp.model.last().messages;
  await omp.turn('Later.');
  expect(omp.model.last().messages.slice(0, earlier.length)).toEqual(earlier);
  expect(omp.model.ofKind('compact').join()).not.toContain(HEADING);

  const { receipts } = box.json('receipts', transcript(box));
  expect(receipts.map(({ method }) => method)).toEqual(['summary', 'summary', 'summary']);
  expect(readCarried(receipts[2].carried).messages).toEqual(carried(omp.model.last()));

  await omp.turn('A wrong turning.');
  const { data } = await omp.send({ type: 'get_branch_messages' }).then(() => omp.event({ type: 'response' }));
  await omp.send({ type: 'branch', entryId: data.messages.at(-1).entryId });
  await omp.turn(`In the fork. ${filler.repeat(3)}`);
  expectRuleOnce(omp);
  await omp.turn('Again.');
  await omp.send({ type: 'compact' });
  await omp.turn('Last.');
  expectRuleOnce(omp);
  expect(omp.model.last().text).not.toContain('A wrong turning.');
});

for (const method of ['soft', 'handoff', 'snapcompact']) {
  test(`words come through an automatic ${method} in the middle of a headless turn`, async ({ box, omp }) => {
    omp.configure({ compaction: { methodOrder: [method] } });
    const read = (name) => ({ tool: 'read', input: { path: box.write(join(box.project, name), filler.repeat(40)) } });
    omp.model.steps.push({}, read('a.txt'), { ...read('b.txt'), tokens: 199_000 }, read('c.txt'));
    await omp.print('--model', 'mock/seeing', '--tools', 'read', RULE, 'Read them.');
    expect(readFileSync(transcript(box), 'utf8')).toContain(`"method":"${method}"`);
    const requests = omp.model.requests.filter(({ kind }) => kind === 'text');
    expect(requests.map(({ text }) => count(text, HEADING))).toEqual([0, 0, 0, 1, 1]);
    expect(carried(requests[3])).toEqual([RULE, 'Read them.']);
  });
}

test('a context rollover keeps the latest request itself, so that is not carried too', async ({ omp }) => {
  omp.configure({ compaction: { experimentalContextManagement: true } });
  omp.model.steps.push({}, { tool: 'context_notes', input: { text: filler } }, { tool: 'new_context', input: {} });
  await omp.print('--tools', 'read,grep,context_notes,new_context', RULE, 'Start afresh.');
  expectRuleOnce(omp);
  expect(count(omp.model.last().text, 'Start afresh.')).toBe(1);
});

test('after a provider’s own compaction that Tidemark never heard of, the words follow the kept messages', async ({
  box,
  omp,
}) => {
  await omp.print(RULE, 'Kept.');
  const rows = readFileSync(transcript(box), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const compaction = {
    ...{ type: 'compaction', id: 'c0ffee00', parentId: rows.at(-1).id, timestamp: new Date().toISOString() },
    summary: 'Work went on.',
    firstKeptEntryId: rows.findLast(({ message }) => message?.role === 'user').id,
    preserveData: { anthropicCompaction: { provider: 'anthropic', content: 'Work went on.' } },
  };
  appendFileSync(transcript(box), `${JSON.stringify(compaction)}\n`);
  await omp.print('--continue', 'Next.', 'Later.');
  const [first, second] = omp.model.requests.slice(-2);
  expect(first.text).toMatch(/Work went on.+Kept\.\nMock text number 2\.\n# The user’s.+British.+Next\./s);
  expect(second.messages.slice(0, first.messages.length)).toEqual(first.messages);
});

test('all that the user typed is carried, and nothing else, with OMP’s secrets still hidden', async ({ box, omp }) => {
  omp.configure({ secrets: { enabled: true } });
  box.env.SHOP_API_TOKEN = 'made-up-8f3a1c9d2e7b';
  box.write(
    join(omp.folder, 'skills/tidy/SKILL.md'),
    '---\nname: tidy\ndescription: Tidies\n---\nThe skill’s own text.',
  );
  await omp.start('--mode', 'rpc-ui', '--tools', 'ask', '--skills', 'tidy');
  const question = { id: 'db', question: 'Which database?', options: [{ label: 'Postgres' }, { label: 'SQLite' }] };
  omp.model.steps.push({ tool: 'ask', input: { questions: [question] } });
  await omp.send({ type: 'prompt', message: `Use ${box.env.SHOP_API_TOKEN}.` });
  const { id } = await omp.event({ method: 'select' });
  await omp.send({ type: 'steer', message: 'Steer left.' });
  await omp.send({ type: 'follow_up', message: 'Then test it.' });
  await omp.send({ type: 'extension_ui_response', id, value: 'SQLite' }, { type: 'agent_end' });
  await omp.turn('/skill:tidy only the cart');
  await omp.send({ type: 'bash', command: 'echo from the shell' });
  await omp.turn(filler);
  await omp.turn(filler);
  await omp.send({ type: 'compact' });
  await omp.turn('Next.');
  expect(carried(omp.model.last()).slice(0, 6)).toEqual([
    expect.stringMatching(/^Use \S+\.$/),
    '"Which database?"="SQLite"',
    'Steer left.',
    'Then test it.',
    '/skill:tidy only the cart',
    filler.trim(),
  ]);
  expect(omp.model.last().text).not.toContain(box.env.SHOP_API_TOKEN);
});

test('the terminal says what was carried, and what /clear dropped stays dropped', async ({ box, omp }) => {
  const { terminal, model } = omp;
  const turn = async (text) => {
    const number = model.requests.length + 1;
    await terminal.send(text);
    await terminal.sees(`Mock text number ${number}.`);
    await expect.poll(() => session(box).activity).toBe('idle');
  };
  await terminal.start();
  await turn('Forget this.');
  await terminal.send('/clear');
  await expect.poll(() => session(box).contextTokens).toBe(null);
  for (const text of [RULE, filler]) await turn(text);
  await terminal.send('/compact');
  await terminal.sees('Carried 2 messages of yours');
  await turn('Next.');
  expect(carried(model.last())).toEqual([RULE, filler.trim()]);
});

test('after /shake the old size is not shown, nothing is captured twice, and words are still carried', async ({
  box,
  omp,
}) => {
  box.cli(['install', '--omp', '--model-notes']);
  await omp.start('--tools', 'read');
  await omp.turn(`${RULE}. ${filler}`);
  await omp.turn(`Second. ${filler}`);
  await omp.send({ type: 'compact' });
  const lines = Array.from({ length: 250 }, (_, line) => `Line ${line}. ${filler}`).join('\n');
  for (const name of ['a.txt', 'b.txt'])
    omp.model.steps.push({ tool: 'read', input: { path: box.write(join(box.project, name), lines) } });
  omp.model.steps.push({ tokens: 60_000 });
  await omp.turn(`Third. ${filler}`);
  await expect.poll(() => omp.model.ofKind('writer').length).toBe(1);
  const mailbox = join(box.home, 'sessions', Object.keys(box.sidecar())[0]);
  box.write(join(mailbox, 'compact.json'), { id: 'trim', method: 'trim', expiresAt: Date.now() + 20_000 });
  await expect.poll(() => readText(join(mailbox, 'outcome.json'))).toContain('trim-unsafe');
  expect(session(box).contextTokens).toBe(60_000);

  await omp.send({ type: 'prompt', message: '/shake' });
  await expect.poll(() => session(box)).toMatchObject({ state: 'compacted', contextTokens: null });
  expect(readFileSync(transcript(box), 'utf8')).toContain('[shaken ~');

  await omp.turn(`Fourth. ${filler}[[ctx=30000]]`);
  expectRuleOnce(omp);
  expect(session(box)).toMatchObject({ state: 'measured', contextTokens: 30_000 });
  await omp.send({ type: 'compact' });
  await omp.turn('Fifth.');
  expectRuleOnce(omp);
  await expect
    .poll(() => omp.model.ofKind('writer').map((text) => text.match(/(Second|Third|Fourth)(?=\. It)/g)))
    .toEqual([['Second'], ['Third', 'Fourth']]);
});

test('a shortened message is recalled exactly, and its stub cannot be written to a file', async ({ box, omp }) => {
  box.configure({ compact: { words_max_bytes: 3000 } });
  const paste = Array.from({ length: 200 }, (_, line) => `第${line}行 "quoted"\tand tabbed`).join('\n');
  await omp.start('--tools', 'write');
  for (const text of [paste, filler]) await omp.turn(text);
  await omp.send({ type: 'compact' });
  await omp.turn('Next.');
  const [stub, ref] = /\[Shortened .* ref=(\w+)]/.exec(omp.model.last().text);
  expect(await call(omp, 'tidemark_recall', { ref })).toBe(paste);
  expect(await call(omp, 'tidemark_recall', { ref: 'zzzzzzzz' })).toContain('zzzzzzzz');

  const path = join(box.project, 'paste.txt');
  expect(await call(omp, 'write', { path, content: `Start\n${stub}\n` })).toContain('Nothing was written');
  expect(existsSync(path)).toBe(false);
  await call(omp, 'write', { path, content: stub.replace(ref, 'zzzzzzzz') });
  expect(existsSync(path)).toBe(true);

  rmSync(join(box.home, 'agents/omp/tools.cjs'));
  expect(await call(omp, 'tidemark_recall', { ref })).toContain('Tidemark did not answer');
});

test('search finds a message, also once /shake has moved it in the file', async ({ box, omp }) => {
  await omp.start('--tools', 'read');
  const lines = Array.from({ length: 250 }, (_, line) => `Line ${line}. ${filler}`).join('\n');
  const read = (name) => call(omp, 'read', { path: box.write(join(box.project, name), lines) });
  const message = 'The wombat ledger closes on Fridays.';
  const found = async () => {
    const [, ref] = /ref=(\w+)/.exec(await call(omp, 'tidemark_search', { query: 'wombat Fridays' }));
    return call(omp, 'tidemark_recall', { ref });
  };
  await read('a.txt');
  await omp.turn(message);
  await read('b.txt');
  expect(await found()).toBe(message);
  await omp.send({ type: 'prompt', message: '/shake' });
  await expect.poll(() => readFileSync(transcript(box), 'utf8')).toContain('[shaken ~');
  expect(await found()).toBe(message);
});
