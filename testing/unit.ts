import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { explainFailure } from '../core/rules/failures/explain';
import { Failed } from '../core/rules/failures/failed';
import { Service } from '../main/service/service';
import { createSandbox, OUT, ROOT } from './sandbox';

/** Real and public transcripts are kept beside the repository. Tests that read them skip where it is absent. */
export const SHARED = join(ROOT, '..', 'shared');
export const hasShared = existsSync(join(SHARED, 'samples'));

export function sandbox() {
  const box = createSandbox();
  onTestFinished(() => box.remove());
  return box;
}

/** A mock server, which is closed when the test ends. */
export async function running(starting) {
  const server = await starting;
  onTestFinished(server.close);
  return server;
}

/** The real service on a clock that the test drives, with notifications collected in a list. */
export async function startService(box, { env = {}, host = {}, time = { ahead: 0 } } = {}) {
  const notices = [];
  const routes = [];
  const service = await Service.open({
    home: box.home,
    env: { ...box.env, ...env },
    outDir: OUT,
    clock: () => Date.now() + time.ahead,
    host: {
      kind: 'desktop',
      notifiers: [async (notice) => void notices.push(notice)],
      show: (route) => routes.push(route),
      ...host,
    },
  });
  onTestFinished(() => service.stop());
  await service.start();
  return {
    service,
    notices,
    routes,
    time,
    session: (id) => service.snapshot().sessions.find((session) => session.id === id),
    problems: () =>
      service
        .snapshot()
        .problems.map(({ failure }) => explainFailure(failure))
        .join('\n'),
    after(ms) {
      time.ahead += ms;
      return service.tick({ isPeriodic: true });
    },
    async call(method, input = undefined) {
      const reply = await service.call(method, input);
      if (!reply.isOk) throw new Failed(reply.failure);
      return reply.value;
    },
  };
}
