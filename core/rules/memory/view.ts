// What the Memory screen is told.
import type { Plan, SectionName, StartSource } from './sections';

/** What one session start really received. */
export interface StartRecord {
  at: number;
  sessionId: string;
  source: StartSource;
  isInteractive: boolean;
  isCut?: boolean;
  bytes: number;
  injected: SectionName[];
  listed: SectionName[];
  text: string;
}

export interface Pin {
  text: string;
  /** Without one, the pin is the project's. */
  sessionId?: string;
}

export interface MemoryView {
  dir: string;
  isChosenDir: boolean;
  plan: Plan;
  handoffDeliveries: number;
  /** File names, newest first. */
  earlierHandoffs: string[];
  starts: StartRecord[];
}
