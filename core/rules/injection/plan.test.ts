import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textSection } from '../../store/memory/files';
import { MEMORY_FILES, SECTIONS, START_SOURCES } from '../memory/sections';
import { DEFAULTS } from '../settings/schema';
import { planInjection } from './plan';

const BUDGET = 'thresholds.session_start_max_bytes';
const store = (sizes) =>
  Object.entries(sizes).map(([name, size]) => textSection(name, `/m/${name}.md`, name[0].repeat(size)));
const plan = (sections, { settings = {}, ...start } = {}) =>
  planInjection(sections, {
    source: 'startup',
    handoffDeliveries: 0,
    given: '',
    settings: { ...DEFAULTS, ...settings },
    ...start,
  });
const reasons = ({ sections }) => Object.fromEntries(sections.map(({ name, reason }) => [name, reason]));

test('for any store and budget: within budget, nothing cut, and everything left out is accounted for', () => {
  const body = fc.tuple(fc.constantFrom('a', '汉', '😀', 'line\n'), fc.oneof(fc.nat(40), fc.nat(3000), fc.nat(30_000)));
  const file = fc.oneof({ weight: 8, arbitrary: body }, fc.constantFrom('empty', 'unreadable', 'huge'));
  const files = fc.record(
    Object.fromEntries(SECTIONS.filter((name) => name !== 'guidance').map((name) => [name, file])),
  );
  const folder = fc.oneof(fc.nat(30), fc.nat(1000)).map((length) => `/${'夹'.repeat(length)}`);
  const budget = fc.oneof(fc.integer({ min: 1000, max: 1500 }), fc.integer({ min: 1000, max: 80_000 }));
  fc.assert(
    fc.property(
      files,
      folder,
      budget,
      fc.constantFrom(...START_SOURCES),
      fc.nat(4),
      (contents, dir, max, source, handoffDeliveries) => {
        const sections = Object.entries(contents).map(([name, content]) => {
          const path = name === 'cleared' || name === 'handoffs' ? null : `${dir}/${name}.md`;
          if (content === 'unreadable') return { name, path, bytes: 1e12, failure: { code: 'not-utf8', path } };
          if (content === 'huge') return { name, path, bytes: 1e8 };
          return textSection(
            name,
            path,
            content === 'empty' ? '' : `<${name}>${content[0].repeat(content[1])}</${name}>`,
          );
        });
        const result = plan(sections, { source, handoffDeliveries, settings: { [BUDGET]: max } });
        expect(Buffer.byteLength(result.text)).toBeLessThanOrEqual(max);
        for (const { name, path, bytes, text } of sections) {
          const { injected } = result.sections.find((section) => section.name === name);
          expect(result.text.includes(`<${name}>`)).toBe(injected);
          if (injected) expect(result.text.includes(text)).toBe(true);
          else if (path && text !== '' && !(source === 'fork' && name === 'notes')) {
            expect(result.text).toContain(dir.length < 20 ? `${path} (${bytes} bytes` : ` (${bytes} bytes`);
          }
        }
      },
    ),
    { numRuns: 1000 },
  );
});

test('sections drop in order: note index, archive, today, recent, now, other handoffs, cleared work, handoff, pins', () => {
  const sections = store(
    Object.fromEntries([...MEMORY_FILES, 'notes', 'pins', 'cleared', 'handoffs'].map((name) => [name, 1000])),
  );
  const dropped = [];
  for (let max = 10_000; max >= 1000; max -= 50) {
    for (const { name, injected } of plan(sections, { settings: { [BUDGET]: max } }).sections) {
      if (!injected && !dropped.includes(name)) dropped.push(name);
    }
  }
  expect(dropped).toEqual(['notes', 'archive', 'today', 'recent', 'now', 'handoffs', 'cleared', 'handoff', 'pins']);
});

test('a section that cannot fit alone evicts nothing', () => {
  expect(reasons(plan(store({ handoff: 9500, now: 2000, archive: 2000 })))).toEqual({
    handoff: 'exceeds-budget',
    now: 'injected',
    archive: 'injected',
  });
});

test('files shorter than their listings do not push out a handoff that fits', () => {
  const files = ['now', 'recent', 'today', 'archive'].map((name) =>
    textSection(name, `/${'long/'.repeat(20)}${name}.md`, 'short'),
  );
  const sections = [...store({ handoff: 8700 }), ...files, textSection('guidance', null, 'g'.repeat(200))];
  expect(reasons(plan(sections))).toMatchObject({ handoff: 'injected', guidance: 'over-budget' });
});

test('on a resume, a changed line comes with its heading', () => {
  const rules = (text) => [textSection('now', '/m/now.md', `## Do\n- test\n## Never\n${text}`)];
  const given = `${plan(rules('- push')).text}\n`;
  expect(plan(rules('- push\n- drop'), { source: 'resume', given }).text).toMatch(/## Now\n## Never\n- push\n- drop$/);
});

test('the per-file notice blames the config only when the user lowered the cap', () => {
  expect(plan(store({ now: 600 }), { settings: { 'thresholds.memory_inject_max_bytes': 500 } }).text).toMatch(
    /600 bytes; capped by config\)$/,
  );
  expect(plan(store({ now: 70_000 })).text).toContain('tidemark doctor');
});

test('after a compaction files are listed and pins are injected', () => {
  expect(reasons(plan(store({ pins: 9, handoff: 9 }), { source: 'compact' }))).toEqual({
    pins: 'injected',
    handoff: 'after-compaction',
  });
});

test('zero turns off the budget and the handoff cap', () => {
  const settings = { [BUDGET]: 0, 'thresholds.handoff_max_redeliveries': 0 };
  expect(reasons(plan(store({ handoff: 20_000 }), { settings, handoffDeliveries: 99 }))).toEqual({
    handoff: 'injected',
  });
});
