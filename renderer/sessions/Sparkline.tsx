import { line } from 'd3-shape';
import { type ReactNode, useEffect, useState } from 'react';
import type { SessionView } from '../../core/rules/api/snapshot';
import { call } from '../bridge';

const [WIDTH, HEIGHT] = [96, 20];

export function Sparkline({ session: { id, contextTokens } }: { session: SessionView }): ReactNode {
  const [sizes, setSizes] = useState<number[]>([]);
  useEffect(() => {
    // The list is whole without it, so a failure is not worth a message.
    call('history.sparkline', { sessionId: id }).then(setSizes, () => setSizes([]));
  }, [id, contextTokens]);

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
