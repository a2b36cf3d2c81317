// The index where a file that is open cannot be deleted, as on Windows.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { indexBytes, indexFiles, toolsOf } from '../../../testing/tools';
import { sandbox } from '../../../testing/unit';

vi.mock('../files/write', async (original) => {
  const real = await original();
  function removeFile(path) {
    if (path.endsWith('.sqlite') && existsSync(path)) throw Object.assign(new Error('In use'), { code: 'EBUSY' });
    real.removeFile(path);
  }
  return { ...real, removeFile };
});

async function indexed() {
  const box = sandbox();
  const { refs } = toolsOf(box, 'a');
  box.transcript('a').prompt('Feed the walrus ACME-qwyjibo77.');
  expect(await refs('walrus')).toHaveLength(1);
  return { box, refs };
}

test('a damaged index that cannot be deleted is made anew', async () => {
  const { box, refs } = await indexed();
  const [path] = indexFiles(box);
  writeFileSync(path, readFileSync(path).fill(7, 4096).fill(9, 24, 28));
  expect(await refs('walrus')).toHaveLength(1);
});

test('an outdated index that cannot be deleted stops no search, and keeps no words', async () => {
  const { box, refs } = await indexed();
  expect(indexBytes(box)).toContain('yjibo77');
  box.configure({ notes: { redact_patterns: ['ACME-\\w+'] } });
  expect(await refs('walrus')).toHaveLength(1);
  expect(indexBytes(box)).not.toContain('yjibo77');
});
