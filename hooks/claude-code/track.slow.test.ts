import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasShared, SHARED, sandbox } from '../../testing/unit';

test('32 hooks at once lose no update', async () => {
  const box = sandbox();
  const ids = Array.from({ length: 32 }, (_, index) => `s${index}`);
  for (const [index, id] of ids.entries()) box.transcript(id).reply(1000 + index);
  await Promise.all(ids.map((id) => box.startHook('Stop', id, { last_assistant_message: 'Done.' }).done));
  expect(ids.map((id) => box.sidecar()[id]?.context_tokens)).toEqual(ids.map((_, index) => 1000 + index));
});

test.skipIf(!hasShared)(
  'the real client’s payloads in ../shared are all understood (skipped where it is absent)',
  () => {
    const box = sandbox();
    const folder = join(SHARED, 'samples', 'hooks');
    for (const name of readdirSync(folder).filter(
      (file) => !/^(statusLine|Subagent|ConfigChange|Notification.idle)/.test(file),
    )) {
      const {
        hook_event_name: event,
        session_id: id,
        transcript_path,
        cwd,
        ...fields
      } = JSON.parse(box.read(folder, name));
      // Without its reply on disk, Stop would wait for it.
      if (event === 'Stop') box.transcript(id).prompt('Go on.').reply(1000, fields.last_assistant_message);
      expect(box.hook(event, id, fields), name).toMatchObject({ status: 0, stderr: '' });
      expect(box.sidecar()[id], name).toBeDefined();
    }
    expect(existsSync(join(box.home, 'logs', 'hooks.log'))).toBe(false);
  },
);
