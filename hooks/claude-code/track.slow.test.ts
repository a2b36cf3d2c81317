import { expect, test } from 'vitest';
import { sandbox } from '../../testing/unit';

test('32 hooks at once lose no update', async () => {
  const box = sandbox();
  const ids = Array.from({ length: 32 }, (_, index) => `s${index}`);
  for (const [index, id] of ids.entries()) box.transcript(id).reply(1000 + index);
  await Promise.all(ids.map((id) => box.startHook('Stop', id, { last_assistant_message: 'Done.' }).done));
  expect(ids.map((id) => box.sidecar()[id]?.context_tokens)).toEqual(ids.map((_, index) => 1000 + index));
});
