import { line } from 'd3-shape';
import type { ReactNode } from 'react';
import type { SessionView } from '../../core/rules/api/snapshot';
import { useAnswer } from '../queries';

const [WIDTH, HEIGHT] = [96, 20];

export function Sparkline({ session: { id, contextTokens } }: { session: SessionView }): ReactNode {
  // The list is whole without it, so a failure is not worth a message.
  const { data: sizes = [] } = useAnswer(
    'history.sparkline',
    { sessionId: id },
    { version: contextTokens, refetchInterval: false, staleTime: Number.POSITIVE_INFINITY },
  );
  if (sizes.length < 2) return null;
  const top = Math.max(...sizes);
  const path = line<number>()
    .x((_, index) => (index / (sizes.length - 1)) * WIDTH)
    .y((size) => HEIGHT * (1 - size / top));
  return (
    <svg className="sparkline" width={WIDTH} height={HEIGHT} aria-hidden="true">
      <path d={path(sizes) ?? ''} />
    </svg>
  );
}
