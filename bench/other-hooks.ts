// The hooks that Codex and Gemini CLI wait for, in a session of a hundred turns.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { SCRIBES } from '../testing/agents/scribes';
import { furnish, startingWorker, WAITED_FOR, WITH_WORKER, withEmptyWorker } from './hooks';
import { againstNode, printTable, times, verdict } from './measure';

function casesOf(box, agent, scribe) {
  const forget = (file) => () => rmSync(join(box.home, 'sessions', agent, file), { force: true });
  const givesPin = { check: (text) => text.includes('Never push') };
  const becomes = (activity) => ({ check: () => box.sidecar()[agent].activity === activity });
  const worker = { ...startingWorker(box), target: WITH_WORKER };
  if (agent === 'codex') {
    return {
      SessionStart: { ...givesPin, before: forget('starts.json') },
      UserPromptSubmit: becomes('working'),
      SubagentStart: { ...givesPin, fields: { agent_id: 'helper' } },
      PreCompact: becomes('compacting'),
      SessionEnd: worker,
      PostCompact: { ...worker, first: () => scribe.compact() },
    };
  }
  const startAfresh = () => box.write(join(box.home, 'sessions', agent, 'seen.json'), { source: 'startup' });
  const edit = { tool_name: 'write_file', tool_input: { file_path: 'a.ts', content: 'const a = 1;\n'.repeat(200) } };
  return {
    SessionStart: becomes('idle'),
    'BeforeAgent, with memory': { ...givesPin, before: startAfresh, after: forget('starts.json') },
    BeforeAgent: becomes('working'),
    BeforeTool: { fields: edit, check: (text) => text === '' },
    Notification: { ...becomes('waiting'), fields: { notification_type: 'ToolPermission' } },
    AfterTool: becomes('working'),
    AfterAgent: becomes('idle'),
    PreCompress: { fields: { trigger: 'manual' } },
    SessionEnd: {
      ...worker,
      // It does nothing for a session that has ended.
      before() {
        worker.before();
        forget('record.json')();
        box.write(join(box.home, 'session-stats.json'), { sessions: { ...box.sidecar(), [agent]: undefined } });
      },
    },
  };
}

export function otherHooks(box) {
  furnish(box);
  const rows = ['codex', 'gemini'].flatMap((agent) => {
    const [scribe, script] = [SCRIBES[agent](box, agent), join(withEmptyWorker(box, agent), 'hook.cjs')];
    for (let turn = 1; turn <= 100; turn++) {
      scribe.prompt('Go on.');
      scribe.reply(turn * 1000, 'word '.repeat(2000));
    }
    return Object.entries(casesOf(box, agent, scribe)).map(([name, { fields, first, target = WAITED_FOR, ...run }]) => {
      const [event] = name.split(',');
      first?.();
      const payload = { session_id: agent, transcript_path: scribe.path, cwd: box.project, hook_event_name: event };
      const input = JSON.stringify({ ...payload, ...fields });
      const { ratio } = againstNode({ ...run, args: [script, event], input, env: box.env }, 41);
      return [agent, name, times(ratio), `${times(target)}: ${verdict(ratio <= target)}`];
    });
  });
  printTable('Other agents’ hooks, against `node -e 0`', ['Agent', 'Hook', 'Ratio', 'Target'], rows);
}
