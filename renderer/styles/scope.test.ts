// Style sheets that are not modules share one namespace. Each name in it belongs to one sheet.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../testing/sandbox';

const isShared = (sheet) => /^(styles|ui)\//.test(sheet);
const classesIn = (selector) => selector.match(/\.[a-z][\w-]*/gi) ?? [];

/** Each selector as its compounds, and whether it stands outside every other rule. */
function selectorsOf(css) {
  const [found, open] = [[], []];
  for (const [, prelude, mark] of css.replace(/\/\*.*?\*\//gs, '').matchAll(/([^{};]*)([{};])/g)) {
    if (mark === '}') open.pop();
    if (mark !== '{') continue;
    const isTop = open.every((outer) => outer.startsWith('@'));
    open.push(prelude.trim());
    if (open.at(-1).startsWith('@') || open.some((outer) => outer.startsWith('@keyframes'))) continue;
    for (const selector of prelude.split(/,(?![^(]*\))/))
      found.push({ isTop, compounds: selector.trim().split(/[\s>+~]+(?![^(]*\))/) });
  }
  return found;
}

function clashes(sheets) {
  const selectors = Object.entries(sheets).flatMap(([sheet, css]) =>
    selectorsOf(css).map((each) => ({ sheet, ...each })),
  );
  const faults = new Set();
  for (const { sheet, compounds } of selectors.filter(({ isTop }) => isTop)) {
    const name = classesIn(compounds[0]).join('');
    if (!name && !isShared(sheet)) faults.add(`${sheet} styles every ${compounds[0]}`);
    if (!name) continue;
    for (const other of selectors.filter((each) => each.sheet !== sheet)) {
      const claims = other.isTop && classesIn(other.compounds[0]).join('') === name;
      const uses = other.compounds.filter((compound) => classesIn(compound).includes(name));
      // A screen may adjust a shared part, but not use its name for a variant of something else.
      const adjusts = isShared(sheet) && uses.every((compound) => compound.startsWith(name));
      if (claims || (uses.length > 0 && !adjusts)) faults.add(`${other.sheet} uses ${name} of ${sheet}`);
    }
  }
  return [...faults];
}

test('no style sheet can restyle another’s elements by accident', () => {
  const names = readdirSync(join(ROOT, 'renderer'), { recursive: true }).filter((name) =>
    /(?<!\.module)\.css$/.test(name),
  );
  const sheets = names.map((name) => [name.replaceAll('\\', '/'), readFileSync(join(ROOT, 'renderer', name), 'utf8')]);
  expect(sheets.length).toBeGreaterThan(1);
  expect(clashes(Object.fromEntries(sheets))).toEqual([]);
});

test.each([
  [
    { 'a/a.css': '.notes { top: 0; }', 'b/b.css': '.swatch { &:is(.now, .notes) { top: 0; } }' },
    'b/b.css uses .notes of a/a.css',
  ],
  [
    { 'styles/a.css': '.empty { top: 0; }', 'b/b.css': '.swatch.empty { top: 0; }' },
    'b/b.css uses .empty of styles/a.css',
  ],
  [
    { 'styles/a.css': '.card { top: 0; }', 'b/b.css': '@media (width < 1px) { .card { top: 0; } }' },
    'b/b.css uses .card of styles/a.css',
  ],
  [{ 'a/a.css': 'progress { top: 0; }' }, 'a/a.css styles every progress'],
])('a clash is found (%#)', (sheets, fault) => {
  expect(clashes(sheets)).toContain(fault);
});
