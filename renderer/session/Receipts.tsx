import { Check, Pin } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatExact } from '../../core/rules/format';
import type { History, Receipt } from '../../core/rules/history/view';
import type { Missing } from '../../core/rules/receipts/receipt';
import { localDate, localTime } from '../../core/rules/time';
import { call } from '../bridge';
import { useAnswer } from '../queries';
import { Button } from '../ui/Button';
import { Section } from '../ui/layout';
import { Markdown } from '../ui/Markdown';

const KIND_LABELS: Record<Missing['kind'], string> = { rule: 'Rule', request: 'Request', file: 'Edited' };

interface Owner {
  projectId: string;
  sessionId: string;
}

function MissingList({ missing, projectId, sessionId }: Owner & { missing: Missing[] }): ReactNode {
  const { data: pins = [] } = useAnswer('pins.list', { projectId, sessionId });
  if (missing.length === 0) return <p className="muted">Tidemark noticed no rule or edited file that it leaves out.</p>;
  return (
    <ul className="missing">
      {missing.map(({ kind, text: found }) => {
        const text = kind === 'file' ? `${found} was edited in this work.` : found;
        const pin = (forSession?: string): Promise<void> =>
          call('pins.add', { projectId, sessionId: forSession, text });
        return (
          <li key={found}>
            <p>
              <span className={kind === 'rule' ? 'badge warning' : 'badge'}>{KIND_LABELS[kind]}</span> {found}
            </p>
            {pins.some((pinned) => pinned.text === text.replace(/\s+/g, ' ')) ? (
              <span className="check small">
                <Check size={14} aria-hidden /> Pinned
              </span>
            ) : (
              <span className="actions">
                <Button icon={Pin} hint="Keep it for this session" onPress={() => pin(sessionId)}>
                  Pin
                </Button>
                <Button look="quiet" hint="Keep it for every session in this project" onPress={() => pin()}>
                  For project
                </Button>
              </span>
            )}
          </li>
        );
      })}
    </ul>
  );
}

function sizesAround({ points, receipts }: History, receipt: Receipt): string {
  const nth = receipts.indexOf(receipt);
  const { position } = receipt;
  // Two compactions in a row have no size between them.
  const before = receipts[nth - 1]?.position === position ? undefined : points[position - 1];
  const after = receipts[nth + 1]?.position === position ? undefined : points[position];
  return `${before ? formatExact(before.tokens) : 'Unknown'} → ${after ? `${formatExact(after.tokens)} tokens` : 'no reply since'}`;
}

export function Receipts({ history, ...owner }: Owner & { history: History }): ReactNode {
  if (history.receipts.length === 0) return null;
  return (
    <Section title="Compaction receipts">
      {history.receipts.toReversed().map((receipt, nth) => (
        <Disclosure
          key={`${receipt.position} ${receipt.at}`}
          isLatest={nth === 0}
          receipt={receipt}
          sizes={sizesAround(history, receipt)}
          {...owner}
        />
      ))}
    </Section>
  );
}

function Disclosure({
  receipt,
  sizes,
  isLatest,
  ...owner
}: Owner & { receipt: Receipt; sizes: string; isLatest: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(isLatest);
  const [showsAll, setShowsAll] = useState(false);
  const { at, trigger, summary, missing, more } = receipt;
  return (
    <details className="card receipt" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <strong>{sizes}</strong>{' '}
        <span className="small">
          {[
            at && `${localDate(at)} ${localTime(at)}`,
            trigger === 'auto' && 'automatic',
            missing.length > 0 && `${missing.length + more.length} may be missing`,
          ]
            .filter(Boolean)
            .join(' · ')}
        </span>
      </summary>
      {isOpen && receipt.isSummaryUnreadable && (
        <p className="muted">The agent keeps this summary in a form that cannot be read.</p>
      )}
      {isOpen && !receipt.isSummaryUnreadable && (
        <div className="columns">
          <div className="stack">
            <h3 className="small">The summary that the agent kept</h3>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
            <div className="receipt-summary" tabIndex={0}>
              <Markdown text={summary} />
            </div>
          </div>
          <div className="stack">
            <h3 className="small">May be missing from it</h3>
            <MissingList missing={showsAll ? [...missing, ...more] : missing} {...owner} />
            {!showsAll && more.length > 0 && (
              <p>
                <Button look="quiet" onPress={() => setShowsAll(true)}>{`Show ${more.length} more`}</Button>
              </p>
            )}
          </div>
        </div>
      )}
    </details>
  );
}
