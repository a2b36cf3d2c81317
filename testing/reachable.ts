import { onTestFinished } from 'vitest';
import { answerRequest } from '../core/rules/live/protocol';
import { sessionPath } from '../core/rules/sessions/folder';
import { liveFiles, ownMailbox } from '../core/store/sessions/live';
import { recordObservation } from '../core/store/sessions/records';

/**
 * A session of 300,000 tokens, of which `output` are one old tool result, with a stand-in for the agent's module.
 * Its threshold is 256,900.
 */
export function reachableSession(box, id, { title = 'Checkout', output = 250_000, report = { trims: true } } = {}) {
  const transcript = box.transcript(id).title(title).prompt('Read it.');
  transcript.toolUse(300_000 - output, 'Read', {}, 'x'.repeat(output * 3)).reply(300_000);
  const observe = (facts) =>
    recordObservation(box.home, id, () => ({ at: Date.now(), activity: 'idle', ...facts }), console.error);
  observe({ agent: 'claude-code', transcriptPath: transcript.path, cwd: box.project, window: 1_000_000 });
  box.write(sessionPath(box.home, id, 'report.json'), report);
  const agent = {
    asked: [],
    now: Date.now,
    isBusy: () => false,
    size: () => 300_000,
    restate() {},
    compact: async (method) => agent.asked.push(method),
  };
  const timer = setInterval(() => answerRequest(ownMailbox(box.home, id), liveFiles, agent), 20);
  onTestFinished(() => clearInterval(timer));
  return { transcript, observe, agent };
}
