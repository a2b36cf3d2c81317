// The part of Claude Code's plugin module API that Tidemark uses.

interface Usage {
  context: {
    tokens?: number;
    window?: number;
    breakdown?: {
      autoCompactThreshold?: number;
      autocompactSource?: string;
      isAutoCompactEnabled: boolean;
      categories: { name: string; tokens: number; kind: string }[];
    };
  };
  cost?: { usd: number };
  promptCache?: { expiresAt?: number; ttl: string };
}

export interface Engine {
  plugin: { root: string };
  process: { run(command: readonly string[], options: { stdin: string }): Promise<{ stdout: string }> };
  env: { get(name: string): Promise<string | undefined> };
  clock: {
    now(): Promise<number>;
    every(ms: number, run: () => void): unknown;
    after(ms: number, run: () => void): unknown;
  };
  fs: {
    exists(path: string): Promise<boolean>;
    read(path: string): Promise<string>;
    write(path: string, text: string): Promise<void>;
    rename(from: string, to: string): Promise<void>;
    remove(path: string): Promise<void>;
  };
  session: {
    id(): Promise<string>;
    root(): Promise<string>;
    model(): Promise<string>;
    usage(options?: { breakdown: 'summary' }): Promise<Usage>;
    compact(options: object): Promise<{ skip?: string }>;
    waitUntil(work: Promise<unknown>): void;
  };
}

interface Events {
  'session.start': { isInteractive: boolean };
  'session.compact': object;
  'command.run': { command: string; args: string };
  'turn.start': { agentId?: string };
  'turn.complete': { agentId?: string };
  'prompt.submit': { text: string; context?: readonly string[] };
}

export type On = <Name extends keyof Events>(
  name: Name,
  hook: ($: Engine, event: Events[Name], next: (event: Events[Name]) => Promise<unknown>) => unknown,
) => void;
