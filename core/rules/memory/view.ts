// What the Memory screen is told.
import { MEMORY_FILES, type Plan, type SectionName, type StartSource } from './sections';

/** The files in a memory folder. */
export const STORED_FILES = [...MEMORY_FILES, 'pins'] as const;

export type StoredFile = (typeof STORED_FILES)[number];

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
  /** Starts that were given the handoff, or only told of it. */
  handoffDeliveries: number;
  /** Those that were given it in full. */
  handoffShown: number;
  /** File names, newest first. */
  earlierHandoffs: string[];
  earlierCounts: Partial<Record<SectionName, number>>;
  starts: StartRecord[];
}
