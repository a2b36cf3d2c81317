// What the tests of the released surface share. The fixture was recorded from 0.1.0: nothing in it may change or go.
import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { BIN, ROOT } from './sandbox';
import { startServer } from './server';
import { eventually } from './waiting';

export const RELEASED = JSON.parse(readFileSync(join(ROOT, 'testing', 'fixtures', 'surface-0.1.0.json'), 'utf8'));

/** One `path: type` for each value. The items of a list share a path. */
export function shapeOf(value, path = '$') {
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => shapeOf(item, `${path}[]`))];
  if (value === null) return [`${path}: null`];
  if (typeof value !== 'object') return [`${path}: ${typeof value}`];
  return [`${path}: object`, ...Object.entries(value).flatMap(([key, item]) => shapeOf(item, `${path}.${key}`))];
}

/** Receipts no longer guess at what was lost, so these lists are always empty. */
const IN_EMPTY_LIST = /^\$\.receipts\[]\.(missing|more)\[]/;

/** Gathers each output's shape over many scenes, since no one scene has every optional field. */
export function collectShapes(group) {
  const seen = {};
  const pathOf = (line) => line.split(': ')[0];
  return {
    add(name, value) {
      seen[name] = new Set([...(seen[name] ?? []), ...shapeOf(value)]);
      return value;
    },
    /** A new field is allowed. A new type for an old field is not. */
    expectKept() {
      const breaks = Object.entries(RELEASED.shapes[group]).flatMap(([name, released]) => {
        const [today, paths] = [[...(seen[name] ?? [])], released.map(pathOf)];
        const lost = released.filter((line) => !today.includes(line) && !IN_EMPTY_LIST.test(line));
        const retyped = today.filter((line) => paths.includes(pathOf(line)) && !released.includes(line));
        return [...lost.map((line) => `${name} lost ${line}`), ...retyped.map((line) => `${name} now has ${line}`)];
      });
      expect(breaks).toEqual([]);
    },
  };
}

/** Notes which names were used with which options, so that a test cannot quietly stop covering one. */
export function collectUses(released) {
  const used = new Set();
  const entries = (name, options) => [name, ...options.map((option) => `${name} ${option}`)];
  return {
    add(name, options) {
      for (const entry of entries(name, options)) used.add(entry);
    },
    expectAll() {
      const all = Object.entries(released).flatMap(([name, options]) => entries(name, options));
      expect(all.filter((entry) => !used.has(entry))).toEqual([]);
    },
  };
}

/** Makes calls that must succeed, and holds them to one group of the released methods. */
export function collectCalls(group, server) {
  const [shapes, uses] = [collectShapes(group), collectUses(RELEASED.methods[group])];
  return {
    async call(method, input = undefined) {
      uses.add(method, Object.keys(input ?? {}));
      const reply = await server().post(method, input);
      expect(reply.isOk, `${method}: ${reply.error}`).toBe(true);
      return shapes.add(method, reply.value);
    },
    expectKept() {
      uses.expectAll();
      shapes.expectKept();
    },
  };
}

export async function serve(box, args = ['serve', '--port', '0'], env = {}) {
  const server = await startServer(process.execPath, [BIN, ...args], { env: { ...box.env, ...env }, cwd: box.project });
  const post = async (method, input) => {
    const response = await fetch(`${server.url}api/call`, { method: 'POST', body: JSON.stringify({ method, input }) });
    expect(response.status).toBe(200);
    return response.json();
  };
  return { ...server, post, snapshot: async () => (await post('snapshot')).value };
}

export function writeOmpSession(box, agentDir, id, tokens) {
  const timestamp = new Date().toISOString();
  const rows = [
    { type: 'session', id, timestamp, cwd: box.project },
    { type: 'message', id: 'a', timestamp, message: { role: 'assistant', content: [], usage: { input: tokens } } },
  ];
  const path = join(agentDir, 'sessions', 'shop-api', `2026-01-01T00-00-00-000Z_${id}.jsonl`);
  return box.write(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
}

export const writeNote = (box, id, title) =>
  box.write(
    join(box.home, 'library', id),
    `---\ndate: 2026-01-02\ntags: [billing]\nsession: earlier\n---\n# ${title}\n\nAmounts are in cents.\n`,
  );

/** Plays 0.1.0's plugin module, which a session keeps running until it is restarted. */
export function releasedModule(box, id) {
  const path = (file) => join(box.home, 'live', `${id}.${file}.json`);
  const put = (file, state) => renameSync(box.write(join(box.root, 'draft'), { version: 1, ...state }), path(file));
  mkdirSync(join(box.home, 'live'), { recursive: true });
  return {
    report: (report) => put('report', report),
    /** Resolves, once a request has come, to the function that answers it. */
    async takeRequest() {
      const request = await eventually(() => JSON.parse(box.read(path('compact'))));
      rmSync(path('compact'));
      expect(request).toMatchObject({ id: expect.any(String), expiresAt: expect.any(Number) });
      const answer = (result, detail) => put('outcome', { requestId: request.id, result, detail });
      answer('running');
      return answer;
    },
  };
}
