// What the demo asks of an agent.
import type { Environment } from '../../rules/values';

export interface SampleScript {
  title: string;
  branch: string;
  /** The size at the end of each stretch of work. There is a compaction between stretches, and after a final 0. */
  stretches: number[];
  prompts: string[];
  files: string[];
  /** Without one, its compactions are trims. */
  summary?: string;
  /** Who began the compactions between stretches. Without it, they were typed. */
  compactedBy?: 'agent' | 'user' | 'countdown';
  /** It is left for a while in its first stretch, and its cache goes cold. */
  hasPause?: boolean;
  window?: number;
  costUsd?: number;
  activity: 'idle' | 'working' | 'waiting' | 'compacted' | 'ended';
}

export interface Stage {
  home: string;
  env: Environment;
  cwd: string;
  outDir: string;
}

export interface PlayedSample {
  id: string;
  /** Answers a request to compact, if one is waiting. */
  answer(): Promise<void>;
}
