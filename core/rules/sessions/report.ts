import { storedFailure } from '../failures/failed';
import type { Failure } from '../failures/failure';
import { asText, type Json } from '../values';

/** An agent's own figures for a session. */
export interface Report {
  /** Why it will not compact on request. */
  failure?: Failure;
  /** What listens in it can trim. */
  trims?: boolean;
  window?: number;
  autoCompactTokens?: number;
  isAutoCompactOff?: boolean;
  /** The agent's estimate of what fills the context. */
  breakdown?: { name: string; tokens: number }[];
  costUsd?: number;
  cacheExpiresAt?: number;
  cacheTtlMs?: number;
}

/** An agent's error without the plugin and the call that it begins with, as in "tidemark: $.session.compact: …". */
export const withoutInternals = (text: unknown): string => (asText(text) ?? '').replace(/([\w-]+: )?\$\.[\w.]+: /g, '');

export const parseReport = ({ refusal, failure, ...figures }: Json): Report => ({
  ...figures,
  failure: storedFailure(failure, withoutInternals(refusal)),
});
