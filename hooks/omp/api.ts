// The part of OMP's extension API that Tidemark uses.
import type { Json } from '../../core/values';

export interface OmpContext {
  cwd: string;
  hasUI: boolean;
  model?: { provider: string; id: string; contextWindow?: number };
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
  getAsyncJobSnapshot(): { running: unknown[] } | null;
  isIdle(): boolean;
}

export interface OmpApi {
  on(event: string, handler: (payload: Json, context: OmpContext) => unknown): void;
}
