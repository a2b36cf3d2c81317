// Started by a Stop hook that came before its reply. Nobody waits for this process.
import { claudeCodeFormat } from '../../core/agents/claude-code/format';
import { sizesOf } from '../../core/agents/jsonl/measure';
import { observe, type SessionRecord } from '../../core/rules/sessions/record';
import { causeOf } from '../../core/rules/values';
import { openLog } from '../../core/store/files/log';
import { statIfExists } from '../../core/store/files/read';
import { sleepSync } from '../../core/store/files/write';
import { updateSidecar } from '../../core/store/sessions/sidecar';
import { type AwaitedReply, hasLanded } from './reply';

const POLL_MS = 25;
const MAX_POLLS = 120;

const [home = '', argument = ''] = process.argv.slice(2);
const log = openLog(home, 'hooks');

try {
  const awaited = JSON.parse(argument) as AwaitedReply;
  for (let polls = 0; polls < MAX_POLLS && !hasLanded(awaited); polls++) sleepSync(POLL_MS);
  // Measured under the lock, so that a slow follow-up cannot overwrite a later turn's size.
  const remeasure = (record: SessionRecord | undefined): SessionRecord | undefined =>
    record && observe(record, { at: record.at, ...sizesOf(awaited.transcriptPath, claudeCodeFormat) });
  if (statIfExists(awaited.transcriptPath)) {
    updateSidecar(home, awaited.sessionId, remeasure, (message) => log('WARNING', message));
  }
} catch (error) {
  log('ERROR', causeOf(error));
}
