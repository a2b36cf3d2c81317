import { storedFailure } from '../failures/failed';
import type { Failure } from '../failures/failure';
import { asText, type Json } from '../values';

/** A window of an account's allowance. `kind` is the agent's name for it, as in `five_hour`. */
export interface RateLimit {
  kind: string;
  percentUsed: number;
  resetsAt?: number;
}

/** An agent's own figures for a session. */
export interface Report {
  /** Why it will not compact on request. */
  failure?: Failure;
  /** What listens in it can trim. */
  trims?: boolean;
  /** What listens in it passes a request's focus on. An earlier one would drop it. */
  takesFocus?: boolean;
  window?: number;
  autoCompactTokens?: number;
  isAutoCompactOff?: boolean;
  /** The agent's estimate of what fills the context. */
  breakdown?: { name: string; tokens: number }[];
  costUsd?: number;
  /** It used a model whose price it does not know. */
  isCostRough?: boolean;
  rateLimits?: RateLimit[];
  cacheExpiresAt?: number;
  /** It has not expired, but is of no use, as after a change of model. */
  isCacheLost?: boolean;
  cacheTtlMs?: number;
}

/** An agent's error without the plugin and the call that it begins with, as in "tidemark: $.session.compact: …". */
export const withoutInternals = (text: unknown): string => (asText(text) ?? '').replace(/([\w-]+: )?\$\.[\w.]+: /g, '');

export const parseReport = ({ refusal, failure, ...figures }: Json): Report => ({
  ...figures,
  failure: storedFailure(failure, withoutInternals(refusal)),
});
