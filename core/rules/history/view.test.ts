import { expect, test } from 'vitest';
import { outline, steepest } from './view';

const points = Array.from({ length: 100_000 }, (_, index) => ({ tokens: 50_000 + (index % 7) * 3000 }));
points[41_234].tokens = 900_000;
points[70_001].tokens = 10;

test('a long chart is drawn from few points, among them its ends and every spike and dip', () => {
  const drawn = outline(points, 5, 99_990, 200);
  expect(drawn.length).toBeLessThanOrEqual(2000);
  expect(drawn).toEqual(expect.arrayContaining([5, 41_234, 70_001, 99_989]));
  expect(drawn).toEqual([...new Set(drawn)].sort((a, b) => a - b));
  expect(outline(points, 3, 6, 1)).toEqual([3, 4, 5]);
});

test('the pointer takes the steepest change within its reach', () => {
  expect(steepest(points, 41_000, 41_234)).toBe(41_234);
});
