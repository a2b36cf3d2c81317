import type { ReactNode } from 'react';
import { formatExact } from '../../core/rules/format';
import { CLIENT_CAP, DEFAULT_BUDGET, type Plan, SECTION_TITLES } from '../../core/rules/memory/sections';
import { call } from '../bridge';
import { useSetting } from '../settings/fields';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';

const KEY = 'thresholds.session_start_max_bytes';
const SLIDER_MAX = 20_000;

function Bar({ plan }: { plan: Plan }): ReactNode {
  const scale = Math.max(plan.bytes, plan.budget, CLIENT_CAP) * 1.04;
  const percent = (bytes: number): string => `${(bytes / scale) * 100}%`;
  const injected = plan.sections.filter((section) => section.injected);
  const notices = plan.bytes - injected.reduce((sum, section) => sum + section.outputBytes, 0);
  return (
    <div className="gauge stacked" aria-hidden>
      {injected.map(({ name, outputBytes }) => (
        <div
          key={name}
          className={`swatch ${name}`}
          style={{ width: percent(outputBytes) }}
          title={SECTION_TITLES[name]}
        />
      ))}
      <div className="swatch" style={{ width: percent(notices) }} title="Heading and listings" />
      {plan.budget > 0 && <div className="gauge-mark threshold" style={{ left: percent(plan.budget) }} />}
      <div className="gauge-mark auto-compact" style={{ left: percent(CLIENT_CAP) }} />
    </div>
  );
}

interface Props {
  plan: Plan;
  /** A budget being tried, and not yet saved. */
  trial?: number;
  onTry(budget: number | undefined): void;
}

export function Budget({ plan, trial, onTry }: Props): ReactNode {
  const saved = useSetting(KEY);
  const budget = trial ?? saved;
  return (
    <div className="card padded stack">
      <div className="session-line">
        <p>
          <strong className="figure">{formatExact(plan.bytes)}</strong> <span className="small">bytes</span>
        </p>
        <p className="legend small">
          {plan.budget > 0 && <span className="threshold">Budget {formatExact(plan.budget)}</span>}
          <span className="auto-compact">Claude Code’s cap, {formatExact(CLIENT_CAP)} characters</span>
        </p>
      </div>
      <Bar plan={plan} />
      <div className="actions budget-control">
        <label className="check">
          <input
            type="checkbox"
            checked={budget > 0}
            onChange={(event) => onTry(event.target.checked ? saved || DEFAULT_BUDGET : 0)}
          />
          Keep to a budget
        </label>
        <input
          type="range"
          aria-label="Budget in bytes"
          min={1000}
          max={Math.max(SLIDER_MAX, saved)}
          step={100}
          value={budget || SLIDER_MAX}
          disabled={budget === 0}
          onChange={(event) => onTry(Number(event.target.value))}
        />
        {budget !== saved && (
          <>
            <Button look="quiet" onPress={() => onTry(undefined)}>
              Reset
            </Button>
            <Button look="primary" onPress={() => call('settings.set', { key: KEY, value: budget })}>
              Save for all projects
            </Button>
          </>
        )}
      </div>
      {plan.text.length > CLIENT_CAP ? (
        <Notice tone="warning">
          This is {formatExact(plan.text.length)} characters. Claude Code would replace it with a short preview, and
          most of it would never reach the model.
        </Notice>
      ) : (
        (budget === 0 || budget > CLIENT_CAP) && (
          <p className="small">It fits today, but this budget lets memory outgrow Claude Code’s cap.</p>
        )
      )}
    </div>
  );
}
