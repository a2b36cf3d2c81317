import { expect, test } from 'vitest';
import { historyStep } from './history-keys';

test.each([
  ['Win32', { key: 'ArrowLeft', altKey: true }, -1],
  ['Linux x86_64', { key: 'ArrowRight', altKey: true }, 1],
  ['Linux x86_64', { key: 'ArrowLeft' }, undefined],
  ['MacIntel', { key: '[', metaKey: true }, -1],
  ['MacIntel', { key: ']', metaKey: true }, 1],
  ['MacIntel', { key: 'ArrowLeft', altKey: true }, undefined],
  ['MacIntel', { key: '[', altKey: true }, undefined],
])('on %s, %o moves by %s', (platform, keys, step) => {
  expect(historyStep(keys, platform)).toBe(step);
});
