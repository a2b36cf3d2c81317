// The model's half of a capture.
import { join } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import { agentById } from '../../agents';
import { writerEnvironment } from '../../rules/capture/account';
import { type Draft, parseDrafts, WriterOutput } from '../../rules/capture/draft';
import { formatExact } from '../../rules/format';
import type { Note } from '../../rules/notes/note';
import { redactor } from '../../rules/notes/redact';
import { writeIfChanged } from '../../store/files/copy';
import { pathIn } from '../../store/files/home';
import { readText } from '../../store/files/read';
import type { Place } from '../../store/memory/files';
import { digestPath, type Job } from '../../store/queue/jobs';
import { addSpend, spentOn } from '../../store/queue/spend';
import instructions from './prompts/note-writer.md?raw';

const OUTPUT_ALLOWANCE = 4000;

/** Not a failure: the job waits, and uses up no attempt. */
export class OverDailyLimit extends Error {}

export function askForDrafts(place: Place, job: Job, known: readonly Note[], now: number): Draft[] {
  const { home, settings } = place;
  const redact = redactor(settings['notes.redact_patterns']);
  const session = readText(digestPath(home, job.key));
  if (!session) return [];
  const input = JSON.stringify(
    { existing_notes: known.map(({ title }) => redact(title)), session: redact(session) },
    null,
    1,
  );

  const estimate = Math.ceil(Buffer.byteLength(instructions + input) / 3) + OUTPUT_ALLOWANCE;
  const limit = settings['notes.daily_token_limit'];
  if (spentOn(home, now) + estimate > limit)
    throw new OverDailyLimit(`It would pass the daily limit of ${formatExact(limit)} tokens.`);

  const folder = pathIn(home, 'capture', 'writer');
  const instructionsPath = join(folder, 'instructions.md');
  writeIfChanged(instructionsPath, instructions);
  const env = writerEnvironment(job, place.env);
  const { $schema, ...schema } = toJsonSchema(WriterOutput);

  // Counted before the call and corrected after it, so that a killed or timed-out one is not spent unseen.
  addSpend(home, now, estimate);
  const answer = agentById(job.agent).askModel({
    instructionsPath,
    schema,
    input,
    folder,
    env,
    settings,
    sessionModel: job.model,
  });
  addSpend(home, now, (answer.tokens ?? estimate) - estimate);
  if (answer.failure) throw new Error(redact(answer.failure));
  const clean = JSON.stringify(parseDrafts(answer.output), (_, value) =>
    typeof value === 'string' ? redact(value) : value,
  );
  return JSON.parse(clean);
}
