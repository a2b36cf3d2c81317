import type { ReactNode } from 'react';
import type { SessionView } from '../../core/rules/api/snapshot';

const HEADROOM = 1.04;

/** The figures are in the text around it, so screen readers skip the picture. */
export function Gauge({ session: { contextTokens, threshold, autoCompact } }: { session: SessionView }): ReactNode {
  const scale = Math.max(contextTokens ?? 0, threshold.tokens, autoCompact?.tokens ?? 0) * HEADROOM;
  const percent = (tokens: number): string => `${(tokens / scale) * 100}%`;
  return (
    <div className="gauge" aria-hidden>
      <div className="gauge-fill" style={{ width: percent(contextTokens ?? 0) }} />
      <div className="gauge-mark threshold" style={{ left: percent(threshold.tokens) }} />
      {autoCompact && <div className="gauge-mark auto-compact" style={{ left: percent(autoCompact.tokens) }} />}
    </div>
  );
}
