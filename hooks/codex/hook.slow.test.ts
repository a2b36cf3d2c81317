import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { turn } from '../../testing/agents/reading';
import { codexScribe } from '../../testing/agents/scribes/codex';
import { IS_WINDOWS, OUT } from '../../testing/sandbox';
import { sandbox } from '../../testing/unit';

test.skipIf(IS_WINDOWS)('a hook that outlives a killed Codex does not take its new parent for the agent', () => {
  const box = sandbox();
  const scribe = codexScribe(box, 'a');
  turn(scribe, 'Walrus', 5000);
  const hook = (event) => [join(OUT, 'codex', 'hook.cjs'), event];
  const given = (event) => ({ input: box.hookCall(event, 'a', { transcript_path: scribe.path }).input, env: box.env });
  const codex = spawnSync(
    '/bin/sh',
    ['-c', '"$@"; exit', '-', process.execPath, ...hook('UserPromptSubmit')],
    given('UserPromptSubmit'),
  );
  spawnSync(process.execPath, hook('Stop'), given('Stop'));
  expect(box.sidecar().a).toMatchObject({ pid: codex.pid, context_tokens: 5000 });
  expect(box.json('status').sessions[0].activity).toBe('ended');
});
