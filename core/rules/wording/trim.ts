// The choice between a trim and a summary, wherever it is offered.
import { formatDuration, formatExact, formatTokens } from '../format';
import type { GaugedSession } from '../sessions/session';
import { isEnough } from '../trim/plan';

export const WHAT_A_TRIM_IS =
  'A trim keeps every message and needs no model. It leaves out old tool output, which the agent can recall.';

export const UNTRIED = 'Trimming has not been run against the real API.';

export const trimLabel = ({ trim }: GaugedSession): string =>
  trim?.estimate && !trim.isEmpty ? `Trim to about ${formatTokens(trim.estimate)}` : 'Trim';

export function explainTrim({ trim, threshold }: GaugedSession): string {
  if (trim?.isEmpty) return 'There is nothing to trim: it has no old tool output to leave out.';
  if (!trim?.estimate) return 'There is no estimate yet of what a trim would leave.';
  const leaves = `A trim would leave an estimated ${formatTokens(trim.estimate)} tokens`;
  if (isEnough(trim.estimate, threshold.tokens)) return `${leaves}, and needs no model.`;
  return `${leaves}, which is still ${trim.estimate < threshold.tokens ? 'near' : 'over'} the threshold.`;
}

export function explainSummary({ contextTokens, report }: GaugedSession, now: number): string {
  const warmFor = (report?.cacheExpiresAt ?? 0) - now;
  const cache = warmFor > 0 ? `, and is cheapest while the cache is warm (${formatDuration(warmFor)} more)` : '';
  return `A summary sends all ${formatExact(contextTokens ?? 0)} tokens to the model once${cache}.`;
}
