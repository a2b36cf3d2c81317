import type { StatusLineOwner } from '../../rules/api/snapshot';
import type { TranscriptFormat } from '../../rules/sessions/entry';
import type { LiveSession } from '../../rules/sessions/session';
import type { Settings } from '../../rules/settings/schema';
import type { Environment } from '../../rules/values';

/** The program that runs Tidemark's scripts, and any arguments that come before the script. */
export type Runtime = readonly [command: string, ...args: string[]];

export interface Surroundings {
  home: string;
  env: Environment;
  settings: Settings;
}

export interface Installation {
  /** The folder of built files to install from. */
  outDir: string;
  runtime: Runtime;
  addsStatusLine?: boolean;
}

export interface Installer {
  /** What `install` will change, in the user's words. */
  changes(where: Surroundings): string[];
  /** Copies Tidemark's files into its home. It is also how they are updated. */
  copyFiles(where: Surroundings, installation: Installation, undo: unknown): void;
  /** Tells the agent of those files. Returns what `unregister` needs, given what it returned last time. */
  register(where: Surroundings, installation: Installation, undo: unknown): unknown;
  unregister(where: Surroundings, undo: unknown): void;
  /** For an agent that has a status line. */
  statusLineOwner?(where: Surroundings): StatusLineOwner;
  /** Why an installed agent would not run Tidemark. */
  fault(where: Surroundings, undo: unknown): string | undefined;
}

export interface ModelRequest {
  /** A file that holds the system prompt. */
  instructionsPath: string;
  /** The JSON Schema of the answer. */
  schema: object;
  input: string;
  /** The model that the session used, if its agent needs telling. */
  sessionModel?: string;
  /** A folder to run in, with no project in it. */
  folder: string;
  env: Environment;
  settings: Settings;
}

export interface ModelAnswer {
  output?: unknown;
  /** Undefined if it is not known what the call cost. */
  tokens?: number;
  failure?: string;
}

/** Everything that differs between coding agents. */
export interface Agent {
  id: string;
  label: string;
  format: TranscriptFormat;
  installer: Installer;
  /** Asks the user's own model once, with no tools, no hooks and no saved session. */
  askModel(request: ModelRequest): ModelAnswer;
  /** About where a session with this context window compacts by itself. */
  autoCompactPoint(window: number): number;
  /** Folders that hold one folder of transcripts for each project. */
  transcriptRoots(where: Surroundings): string[];
  /** The root that holds a transcript, if it lies where this agent puts them. */
  rootOf(transcriptPath: string): string | undefined;
  /** Undefined for a file that is not a session's transcript. */
  sessionIdOf(fileName: string): string | undefined;
  /** The agent's own list of running sessions, if it keeps one. */
  registry?: {
    folder(transcriptRoot: string): string;
    read(transcriptRoot: string): LiveSession[];
  };
}
