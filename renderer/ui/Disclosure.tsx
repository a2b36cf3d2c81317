import type { ReactNode } from 'react';

/** A few lines for whoever wants them. */
export function Disclosure({ label, lines }: { label: string; lines: readonly string[] }): ReactNode {
  return (
    <details className="disclosure small">
      <summary>{label}</summary>
      <ul>
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </details>
  );
}
