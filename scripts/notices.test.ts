import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OUT, ROOT } from '../testing/sandbox';

const read = (...path) => readFileSync(join(...path), 'utf8');

test.each([
  ['the window', '.', 'react'],
  ['the app', '.', 'pngjs'],
  ['the MCP server', '.', '@modelcontextprotocol/server'],
  ['the plugin', 'plugin', 'which'],
])('the licence of a library in %s is in the build', (_, folder, name) => {
  const licence = readdirSync(join(ROOT, 'node_modules', name)).find((file) => /^licen[cs]e/i.test(file));
  expect(read(OUT, folder, 'THIRD-PARTY-NOTICES.txt')).toContain(read(ROOT, 'node_modules', name, licence).trim());
});

test('a library with no licence file has the notices that head its source', () => {
  expect(read(OUT, 'THIRD-PARTY-NOTICES.txt')).toMatch(/\n@bufbuild\/protobuf .*Copyright \S+ Buf Technologies/s);
});
