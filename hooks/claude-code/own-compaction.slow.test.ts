import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compactionsIn } from '../../core/rules/sessions/events';
import { readEvents } from '../../core/store/sessions/log';
import { ROOT } from '../../testing/sandbox';
import { sandbox } from '../../testing/unit';

const SOON = { timeout: 20_000 };

test.each([
  ['names the subagent', { agent_id: 'helper' }],
  ['does not say whose it is', {}],
])('a subagent’s compaction leaves no trace when the client %s', async (_, fields) => {
  const box = sandbox();
  box.write(box.transcriptPath('a'), readFileSync(join(ROOT, 'testing/fixtures/subagent-compaction.jsonl')));
  const background_tasks = [{ type: 'subagent', status: 'running' }];
  box.hook('Stop', 'a', { last_assistant_message: 'Done.', background_tasks });
  box.hook('PreCompact', 'a', { ...fields, trigger: 'auto' });
  box.hook('PostCompact', 'a', { ...fields, trigger: 'auto', compact_summary: 'Of the subagent.' });
  expect(box.sidecar().a).toMatchObject({ context_tokens: 450_000, activity: 'background' });
  expect(box.json('status').sessions).toMatchObject([{ contextTokens: 450_000 }]);
  box.worker();
  const records = () => box.json('notes', 'list', '--type', 'record').notes;
  expect(records()).toEqual([]);
  expect(box.json('receipts', 'a')).toEqual({ receipts: [] });

  // The session's own, straight after, is not counted twice.
  box.hook('PreCompact', 'a', { trigger: 'auto' });
  // More than a pipe or a variable would hold.
  box.hook('PostCompact', 'a', { trigger: 'auto', compact_summary: `Its own. ${'Long. '.repeat(50_000)}` });
  box.transcript('a').compact('Its own.');
  await expect.poll(() => box.sidecar().a.state, SOON).toBe('compacted');
  await expect.poll(records, SOON).toHaveLength(1);
  expect(box.read(records()[0].path)).toContain('> Its own.');
  expect(compactionsIn(readEvents(box.home, 'a'))).toMatchObject([{ by: 'agent', before: 450_000 }]);
});
