import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { answerRequest } from '../../rules/live/protocol';
import { refOf } from '../../rules/recall/pieces';
import type { Method } from '../../rules/sessions/events';
import type { Report } from '../../rules/sessions/report';
import { DEFAULTS } from '../../rules/settings/schema';
import { DAY, HOUR, MINUTE } from '../../rules/time';
import type { Json } from '../../rules/values';
import { carry } from '../../rules/words/carry';
import type { Word } from '../../rules/words/said';
import { writeAtomic } from '../../store/files/write';
import { liveFiles, ownMailbox, writeReport } from '../../store/sessions/live';
import { appendEvent, logInjection } from '../../store/sessions/log';
import type { PlayedSample, SampleScript, Stage } from '../common/sample';
import { TranscriptBuilder } from './transcript-builder';

const STEPS = 24;
const STEPS_TO_A_TURN = 4;
const PAUSE = { beforeStep: 16, ms: 75 * MINUTE };
const BASE_TOKENS = 18_000;
const SUMMARY = 'The work is going well, and the tests pass.';
/** To each token that a step adds. */
const OUTPUT_LINES = 1 / 12;
/** The share of a step that is not a tool's output. */
const OTHER_GROWTH = 0.2;
const FOLLOW_UPS = [
  'Go on.',
  'Run the tests again.',
  'Why does that one fail?',
  'Fix it.',
  'Tidy up what you added.',
  'Show me the diff.',
];
const INSTRUCTIONS = '# Working here\n\n- Run the tests before each commit.\n- Keep commits small.\n';
const REPLY = 'That is done, and the tests pass.';

const LAST_EVENTS: Record<SampleScript['activity'], string> = {
  idle: 'Stop',
  working: 'UserPromptSubmit',
  waiting: 'Notification',
  compacted: 'PostCompact',
  ended: 'SessionEnd',
};

/** Uneven but repeatable growth, with a few big reads. */
const stepWeight = (step: number): number => 1 + ((step * 7) % 5) + (step % 9 === 5 ? 14 - step / 3 : 0);

/** Plays the agent for one sample: it writes a transcript, runs the real hooks and answers requests to compact. */
export class SampleSession implements PlayedSample {
  readonly id = randomUUID();
  private readonly words: Word[] = [];
  private readonly transcript: TranscriptBuilder;
  /** Of the last row. */
  private time: number;

  constructor(
    private readonly sample: SampleScript,
    private readonly stage: Stage,
  ) {
    this.time = Date.now() - 200 * MINUTE - (sample.hasPause ? PAUSE.ms : 0);
    const place = { cwd: stage.cwd, branch: sample.branch, clock: () => (this.time += MINUTE) };
    this.transcript = new TranscriptBuilder(
      join(String(stage.env.CLAUDE_CONFIG_DIR), 'projects', 'samples', `${this.id}.jsonl`),
      place,
    );
  }

  play(): this {
    const { stretches, summary, title, window = 1_000_000, activity } = this.sample;
    writeAtomic(join(this.stage.cwd, 'CLAUDE.md'), INSTRUCTIONS);
    this.hook({ hook_event_name: 'SessionStart', source: 'startup' }, 'session-start');
    for (const [index, tokens] of stretches.entries()) {
      // The hook that tells of it is about to run.
      if (tokens === 0) this.transcript.place.clock = Date.now;
      const [at, before, method] = [this.time + MINUTE, stretches[index - 1], summary ? 'summary' : 'trim'] as const;
      if (before) this.compact(method);
      const after = tokens > 0 ? this.work(tokens, index === 0) : undefined;
      if (before && after) this.logCompaction({ at, method, before, after });
    }
    this.transcript.title(title);
    this.hook({ hook_event_name: 'Interrupt', context_window: { context_window_size: window } });
    this.hook({
      hook_event_name: LAST_EVENTS[activity],
      last_assistant_message: REPLY,
      notification_type: 'permission_prompt',
      ...(activity === 'compacted' && { trigger: 'manual', compact_summary: summary ?? '' }),
    });

    const tokens = stretches.at(-1) ?? 0;
    const parts = {
      'System prompt': 3100,
      'System tools': 11_400,
      'MCP tools': 2300,
      'Memory files': 1200,
      Messages: Math.max(0, tokens - BASE_TOKENS),
    };
    const breakdown = Object.entries(parts).map(([name, size]) => ({ name, tokens: size }));
    const report: Report = {
      trims: true,
      takesFocus: true,
      breakdown,
      costUsd: this.sample.costUsd,
      rateLimits: [
        { kind: 'five_hour', percentUsed: 42, resetsAt: Date.now() + 130 * MINUTE },
        { kind: 'seven_day', percentUsed: 18, resetsAt: Date.now() + 4 * DAY },
      ],
      cacheExpiresAt: Date.now() + 26 * MINUTE,
      cacheTtlMs: HOUR,
    };
    writeReport(this.stage.home, this.id, report);
    return this;
  }

  answer(): Promise<void> {
    const compact = async (method: Method): Promise<void> => {
      this.transcript.place.clock = Date.now;
      this.compact(method);
      const summary = method === 'trim' ? '' : (this.sample.summary ?? SUMMARY);
      this.hook({ hook_event_name: 'PostCompact', trigger: 'manual', compact_summary: summary });
    };
    return answerRequest(ownMailbox(this.stage.home, this.id), liveFiles, {
      now: Date.now,
      isBusy: () => false,
      size: () => this.sample.stretches.at(-1) || null,
      restate() {},
      compact,
    });
  }

  private compact(method: Method): void {
    if (method === 'trim') this.transcript.trim();
    else {
      const words = carry(this.words, { bytes: DEFAULTS['compact.words_max_bytes'] });
      this.transcript.compact(this.sample.summary ?? SUMMARY).carried(words);
      logInjection(this.stage.home, this.id, 'words', words);
    }
  }

  /** Hooks would log it as happening now. */
  private logCompaction(facts: { at: number; method: Method; before: number; after: number }): void {
    const [{ home }, by] = [this.stage, this.sample.compactedBy];
    const isAutomatic = by === 'agent';
    if (by && !isAutomatic) appendEvent(home, this.id, { event: 'compaction-asked', at: facts.at, by });
    appendEvent(home, this.id, { event: 'compacted', ...facts, isAutomatic, isMidTask: isAutomatic });
  }

  /** Returns the size of its first reply. */
  private work(finalTokens: number, isFirst: boolean): number {
    const prompts = isFirst ? this.sample.prompts : [];
    const weights = Array.from({ length: STEPS }, (_, step) => stepWeight(step));
    const total = weights.reduce((sum, weight) => sum + weight);
    const sizeAt = (progress: number): number =>
      Math.round(BASE_TOKENS + ((finalTokens - BASE_TOKENS) * progress) / total);
    const { files } = this.sample;
    let done = 0;
    for (const [step, weight] of weights.entries()) {
      const file_path = join(this.stage.cwd, files[step % files.length] ?? '');
      const [from, to] = [sizeAt(done + weight * OTHER_GROWTH), sizeAt(done + weight)];
      const output = 'const sample = "a line of the file";\n'.repeat((to - from) * OUTPUT_LINES);
      const text =
        step % STEPS_TO_A_TURN === 0
          ? (prompts[step / STEPS_TO_A_TURN] ?? FOLLOW_UPS[step / STEPS_TO_A_TURN])
          : undefined;
      if (isFirst && this.sample.hasPause && step === PAUSE.beforeStep) {
        this.time += PAUSE.ms;
        this.transcript.cold();
      }
      if (text) this.words.push({ text, ref: refOf(text) });
      if (text) this.transcript.prompt(text);
      this.transcript.toolUse(from, weight > 5 ? 'Read' : 'Edit', { file_path }, output).reply(to, REPLY);
      done += weight;
    }
    return sizeAt(stepWeight(0) * OTHER_GROWTH);
  }

  private hook(payload: Json, script = 'event'): void {
    execFileSync(process.execPath, [join(this.stage.outDir, 'plugin', 'hooks', `${script}.cjs`)], {
      env: { ...this.stage.env, CLAUDE_PID: String(process.pid), ELECTRON_RUN_AS_NODE: '1' },
      input: JSON.stringify({
        session_id: this.id,
        transcript_path: this.transcript.path,
        cwd: this.stage.cwd,
        ...payload,
      }),
    });
  }
}
