// The HTTP calls of 0.1.0 about notes, pins and memory. The tests share one server, and run in order.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createSandbox, IS_LINUX } from '../../testing/sandbox';
import { collectCalls, RELEASED, serve, writeNote } from '../../testing/surface';
import { becomes, eventually } from '../../testing/waiting';

let [box, server, projectId] = [];
const { call, expectKept } = collectCalls('memory', () => server);

describe.runIf(IS_LINUX)('the HTTP calls of 0.1.0', () => {
  beforeAll(async () => {
    box = createSandbox();
    box.transcript('one').prompt('Go on.').reply(1000);
    writeNote(box, 'notes/shop-api/money.md', 'Money');
    writeNote(box, 'docs/blog/pages.md', 'Pages');
    box.write(join(box.home, 'library', 'docs', 'shop-api', 'broken.md'), '---\ntags: [\n---\n');
    server = await serve(box);
    projectId = await eventually(async () => (await call('projects'))[0].id);
  }, 60_000);
  afterAll(async () => {
    await server?.stop();
    await box.remove();
  });

  test('notes', async () => {
    const titles = async (input) => (await call('notes.list', input)).notes.map(({ title }) => title).sort();
    const id = 'notes/shop-api/money.md';
    expect(await titles({ query: 'cents' })).toEqual(['Money', 'Pages']);
    expect(await titles({ query: 'cents', projectId })).toEqual(['Money']);
    expect(await titles({ query: '', type: 'doc' })).toEqual(['Pages', 'broken']);
    const path = join(box.home, 'library', id);
    expect(await call('notes.read', { id })).toMatchObject({
      note: {
        id,
        path,
        title: 'Money',
        type: 'note',
        project: 'shop-api',
        date: '2026-01-02',
        tags: ['billing'],
        session: 'earlier',
      },
      body: 'Amounts are in cents.',
    });
    await call('notes.read', { id: 'docs/shop-api/broken.md' });
    await call('notes.open', { id });
    await call('notes.delete', { id });
    expect([existsSync(path), await titles({ query: 'cents' })]).toEqual([false, ['Pages']]);
    await call('notes.undelete', { id });
    expect([existsSync(path), await titles({ query: 'cents' })]).toEqual([true, ['Money', 'Pages']]);
    const folder = join(box.user, 'vault');
    await call('notes.move', { folder });
    await becomes(() => call('notes.list', { query: 'cents' }), { dir: folder, total: 2 });
  });

  test('pins', async () => {
    const [shared, own] = [{ text: 'Use pnpm.' }, { text: 'Keep the API.', sessionId: 'one' }];
    for (const pin of [shared, own]) await call('pins.add', { projectId, ...pin });
    expect(await call('pins.list', { projectId })).toMatchObject([shared, own]);
    expect(await call('pins.list', { projectId, sessionId: 'other' })).toMatchObject([shared]);
    for (const pin of [shared, own]) await call('pins.remove', { projectId, ...pin });
    expect(await call('pins.list', { projectId })).toEqual([]);
  });

  test('memory', async () => {
    const view = (input = {}) => call('memory.view', { projectId, source: 'startup', ...input });
    const handoff = { projectId, file: 'handoff' };
    const { revision } = await call('memory.read', handoff);
    expect(await call('memory.save', { ...handoff, text: 'First.\n', revision })).not.toHaveProperty('conflict');
    const { conflict } = await call('memory.save', { ...handoff, text: 'Stale.\n', revision });
    expect(conflict).toMatchObject({ ...(await call('memory.read', handoff)), text: 'First.\n' });
    box.cli(['remember'], { input: 'Second.' });
    await call('memory.restore', { projectId, name: (await view()).earlierHandoffs[0] });
    expect((await call('memory.read', handoff)).text).toBe('First.\n');
    for (const file of RELEASED.memoryFiles) await call('memory.read', { projectId, file });
    for (const source of RELEASED.startSources) await view({ source });

    const folder = join(box.user, 'memory');
    await call('memory.move', { projectId, folder });
    await becomes(view, { dir: folder, isChosenDir: true });
    // A start with one file that is not text, and one that the client will cut.
    box.write(join(folder, 'archive.md'), Buffer.from([0xc3, 0x28]));
    box.write(join(folder, 'handoff.md'), 'Go on. '.repeat(1500));
    await call('settings.set', { key: 'thresholds.session_start_max_bytes', value: 0 });
    box.hook('SessionStart', 'fresh', { source: 'startup' });
    const { plan, starts } = await view({ budget: 2000 });
    expect([plan.budget, plan.bytes]).toEqual([2000, Buffer.byteLength(plan.text)]);
    expect(plan.sections.find(({ name }) => name === 'archive')).toMatchObject({ reason: 'unreadable', listed: true });
    expect(starts).toMatchObject([
      { sessionId: 'fresh', source: 'startup', isInteractive: true, isCut: true, listed: ['archive'] },
    ]);
    await call('memory.move', { projectId, folder: '' });
    await becomes(view, { isChosenDir: false });
  });

  test('every method and input was used, and every field is still there', () => {
    expectKept();
  });
});
