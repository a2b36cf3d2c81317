import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { fileDrafts } from '../../../core/capture/file-notes';
import { pathIn } from '../../../core/files/home';
import { makeFolder, writeAtomic } from '../../../core/files/write';
import { placeOf } from '../../../core/memory/store';
import { updateNoteIndex } from '../../../core/notes/recall';
import { projectOf } from '../../../core/sessions/project';
import { DEFAULTS } from '../../../core/settings/schema';
import { saveSetting } from '../../../core/settings/store';
import { MINUTE } from '../../../core/time';
import type { Environment, Json } from '../../../core/values';
import { SAMPLES, type Sample } from './samples';
import { TranscriptBuilder } from './transcript-builder';

const STEPS = 24;
const BASE_TOKENS = 18_000;
const REPLY = 'That is done, and the tests pass.';

/** Uneven but repeatable growth, with a few big reads. */
const stepWeight = (step: number): number => 1 + ((step * 7) % 5) + (step % 9 === 5 ? 14 - step / 3 : 0);

function writeTranscript(builder: TranscriptBuilder, sample: Sample): void {
  const weights = Array.from({ length: STEPS }, (_, step) => stepWeight(step));
  const total = weights.reduce((sum, weight) => sum + weight);
  for (const [index, finalTokens] of sample.stretches.entries()) {
    if (index > 0) builder.compact(sample.summary ?? '');
    let done = 0;
    for (const [step, weight] of finalTokens > 0 ? weights.entries() : []) {
      const sizeAt = (progress: number): number =>
        Math.round(BASE_TOKENS + ((finalTokens - BASE_TOKENS) * progress) / total);
      const file = join(builder.place.cwd, sample.files[step % sample.files.length] ?? '');
      builder
        .prompt(sample.prompts[step] ?? 'Go on.')
        .toolUse(sizeAt(done + 0.1), weight > 5 ? 'Read' : 'Edit', { file_path: file })
        .reply(sizeAt(done + weight), REPLY);
      done += weight;
    }
  }
  builder.title(sample.title);
}

/** Writes sample transcripts under `root` and runs the real hooks on them. Returns the variables that select it all. */
export function seedDemo(root: string, outDir: string): Environment & { TIDEMARK_HOME: string } {
  const env = {
    TIDEMARK_HOME: join(root, 'tidemark'),
    CLAUDE_CONFIG_DIR: join(root, 'claude'),
    PI_CODING_AGENT_DIR: join(root, 'omp'),
  };
  writeAtomic(pathIn(env.TIDEMARK_HOME, 'sampleMarker'), 'This home holds sample data made by "tidemark demo".\n');
  saveSetting(env.TIDEMARK_HOME, 'nudge.idle_ms', 2 * MINUTE);

  for (const sample of SAMPLES.toReversed()) {
    const id = randomUUID();
    const cwd = join(root, sample.project);
    makeFolder(join(cwd, '.git'));
    let time = Date.now() - 200 * MINUTE;
    const clock = (): number => {
      time += MINUTE;
      return time;
    };
    const path = join(env.CLAUDE_CONFIG_DIR, 'projects', 'samples', `${id}.jsonl`);
    writeTranscript(new TranscriptBuilder(path, { cwd, branch: sample.branch, clock }), sample);

    for (const [file, text] of Object.entries(sample.memory ?? {})) {
      writeAtomic(pathIn(env.TIDEMARK_HOME, 'memory', projectOf(cwd).id, `${file}.md`), text);
    }

    const place = placeOf({ home: env.TIDEMARK_HOME, env, settings: DEFAULTS }, projectOf(cwd));
    fileDrafts(place, { key: id, sessionId: id, at: Date.now() }, sample.notes ?? [], []);
    updateNoteIndex(place);

    const runHook = (payload: Json, script = 'event'): unknown =>
      execFileSync(process.execPath, [join(outDir, 'plugin', 'hooks', `${script}.cjs`)], {
        env: { ...env, CLAUDE_PID: String(process.pid) },
        input: JSON.stringify({ session_id: id, transcript_path: path, cwd, ...payload }),
      });
    const context_window = { context_window_size: sample.window ?? 1_000_000 };
    runHook({ hook_event_name: 'SessionStart', source: 'startup' }, 'session-start');
    runHook({ hook_event_name: 'Interrupt', context_window });
    runHook({
      hook_event_name: sample.lastEvent,
      last_assistant_message: REPLY,
      notification_type: 'permission_prompt',
    });
  }
  return env;
}
