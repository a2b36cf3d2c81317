import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { claudeCodeSource } from '../core/agents/claude-code/source';
import { queueCapture } from '../core/jobs/capture/queue';
import { readJobs } from '../core/store/queue/jobs';
import { fakeProgram } from './sandbox';
import { sandbox } from './unit';

export const aNote = (title, fields = {}) => ({ type: 'note', title, body: `About ${title}.`, ...fields });

export const anAdr = (title) => ({
  type: 'adr',
  title,
  context: 'Why.',
  decision: 'What.',
  consequences: 'So.',
  alternatives: 'Else.',
});

/** A sandbox with a scripted `claude` on its PATH. The real one is run in e2e/capture.spec.ts. */
export function captureSandbox(notes = {}) {
  const box = sandbox();
  const [answerPath, callsPath] = [join(box.root, 'answer'), join(box.root, 'calls')];
  const scriptModel = (commands) => fakeProgram(box, 'claude', commands);
  const answer = (result) => {
    box.write(answerPath, { type: 'result', usage: { input_tokens: 900, output_tokens: 100 }, ...result });
    scriptModel(`cat >>${callsPath}; printf '\\f' >>${callsPath}; cat ${answerPath}`);
  };
  const drafts = (...list) => answer({ structured_output: { insights: [], notes: list } });
  box.configure({ notes: { use_model: true, ...notes } });
  drafts();
  let time = Date.now();
  const queue = (id, trigger, fields = {}, env = {}) =>
    queueCapture(
      box.home,
      claudeCodeSource,
      {
        trigger,
        sessionId: id,
        transcriptPath: box.transcriptPath(id),
        cwd: box.project,
        at: time++,
        ...fields,
      },
      { ...box.env, ...env },
    );
  const texts = (type) => box.json('notes', 'list', '--type', type).notes.map(({ path }) => box.read(path));
  return {
    box,
    answer,
    drafts,
    scriptModel,
    queue,
    texts,
    turn: (id, words) =>
      box
        .transcript(id)
        .prompt(`${words} ${'and more '.repeat(30)}`)
        .reply(1000),
    capture(...job) {
      queue(...job);
      box.worker();
    },
    calls: () => (existsSync(callsPath) ? box.read(callsPath).split('\f').slice(0, -1) : []),
    jobs: () => readJobs(box.home, console.error),
  };
}
