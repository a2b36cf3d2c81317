import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { idleSession } from '../../testing/sessions';
import { sandbox, startService } from '../../testing/unit';
import { drawGauge } from './icon';
import { trayModel } from './tray-model';

test('the tray gauges the fullest session, which need not be the largest', async () => {
  const box = sandbox();
  idleSession(box, 'large', 200_000, { title: 'Large' });
  idleSession(box, 'full', 160_000, { title: 'Full', window: 200_000 });
  const model = trayModel((await startService(box)).service.snapshot());
  expect(model).toMatchObject({ level: 1, isHeavy: true, title: '160k', tooltip: 'Tidemark: 160k, Full · shop-api' });
  expect(model.menu.slice(0, 2).map(({ intent }) => intent.route)).toEqual(['sessions/full', 'sessions/large']);
});

test('the water rises with the level', () => {
  const inked = (level) =>
    PNG.sync.read(drawGauge(32, { level, isHeavy: false, isTemplate: true })).data.reduce((sum, byte) => sum + byte);
  expect(inked(0)).toBeLessThan(inked(0.5));
  expect(inked(0.5)).toBeLessThan(inked(1));
});
