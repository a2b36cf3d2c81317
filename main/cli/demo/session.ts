import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { TranscriptBuilder } from '../../../core/agents/claude-code/transcript-builder';
import { answerRequest, livePath, type Report, serialize } from '../../../core/rules/live/protocol';
import { HOUR, MINUTE } from '../../../core/rules/time';
import type { Json } from '../../../core/rules/values';
import { makeFolder, writeAtomic } from '../../../core/store/files/write';
import { liveFiles } from '../../../core/store/sessions/live';
import type { Sample } from './samples';

const STEPS = 24;
const BASE_TOKENS = 18_000;
const REPLY = 'That is done, and the tests pass.';

export type DemoEnvironment = { TIDEMARK_HOME: string; CLAUDE_CONFIG_DIR: string; PI_CODING_AGENT_DIR: string };

/** Uneven but repeatable growth, with a few big reads. */
const stepWeight = (step: number): number => 1 + ((step * 7) % 5) + (step % 9 === 5 ? 14 - step / 3 : 0);

/** Plays the agent for one sample: it writes a transcript, runs the real hooks and answers requests to compact. */
export class SampleSession {
  readonly id = randomUUID();
  readonly cwd: string;
  private readonly transcript: TranscriptBuilder;

  constructor(
    readonly sample: Sample,
    root: string,
    private readonly env: DemoEnvironment,
    private readonly outDir: string,
  ) {
    this.cwd = join(root, sample.project);
    makeFolder(join(this.cwd, '.git'));
    const start = Date.now() - 200 * MINUTE;
    let rows = 0;
    const place = { cwd: this.cwd, branch: sample.branch, clock: () => start + ++rows * MINUTE };
    this.transcript = new TranscriptBuilder(
      join(env.CLAUDE_CONFIG_DIR, 'projects', 'samples', `${this.id}.jsonl`),
      place,
    );
  }

  play(): void {
    const { stretches, summary = '', title, window = 1_000_000, lastEvent } = this.sample;
    this.hook({ hook_event_name: 'SessionStart', source: 'startup' }, 'session-start');
    for (const [index, tokens] of stretches.entries()) {
      if (index > 0) this.transcript.compact(summary);
      if (tokens > 0) this.work(tokens, index === 0 ? this.sample.prompts : []);
    }
    this.transcript.title(title);
    this.hook({ hook_event_name: 'Interrupt', context_window: { context_window_size: window } });
    this.hook({ hook_event_name: lastEvent, last_assistant_message: REPLY, notification_type: 'permission_prompt' });

    const tokens = stretches.at(-1) ?? 0;
    const parts = {
      'System prompt': 3100,
      'System tools': 11_400,
      'MCP tools': 2300,
      'Memory files': 1200,
      Messages: Math.max(0, tokens - BASE_TOKENS),
    };
    const breakdown = Object.entries(parts).map(([name, size]) => ({ name, tokens: size }));
    const report: Report = { breakdown, cacheExpiresAt: Date.now() + 26 * MINUTE, cacheTtlMs: HOUR };
    writeAtomic(livePath(this.env.TIDEMARK_HOME, this.id, 'report.json'), serialize(report));
  }

  answer(): Promise<void> {
    const compact = async (): Promise<void> => {
      this.transcript.place.clock = Date.now;
      this.transcript.compact(this.sample.summary ?? '');
    };
    return answerRequest(this.env.TIDEMARK_HOME, this.id, liveFiles, { now: Date.now, isBusy: () => false, compact });
  }

  private work(finalTokens: number, prompts: readonly string[]): void {
    const weights = Array.from({ length: STEPS }, (_, step) => stepWeight(step));
    const total = weights.reduce((sum, weight) => sum + weight);
    const sizeAt = (progress: number): number =>
      Math.round(BASE_TOKENS + ((finalTokens - BASE_TOKENS) * progress) / total);
    const { files } = this.sample;
    let done = 0;
    for (const [step, weight] of weights.entries()) {
      const file_path = join(this.cwd, files[step % files.length] ?? '');
      this.transcript
        .prompt(prompts[step] ?? 'Go on.')
        .toolUse(sizeAt(done + 0.1), weight > 5 ? 'Read' : 'Edit', { file_path })
        .reply(sizeAt(done + weight), REPLY);
      done += weight;
    }
  }

  private hook(payload: Json, script = 'event'): void {
    execFileSync(process.execPath, [join(this.outDir, 'plugin', 'hooks', `${script}.cjs`)], {
      env: { ...this.env, CLAUDE_PID: String(process.pid), ELECTRON_RUN_AS_NODE: '1' },
      input: JSON.stringify({ session_id: this.id, transcript_path: this.transcript.path, cwd: this.cwd, ...payload }),
    });
  }
}
