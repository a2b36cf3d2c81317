import { type FormEvent, type ReactNode, useState } from 'react';
import { causeOf } from '../../core/rules/failures/failed';
import type { MovePlan } from '../../core/rules/texts/move';
import { explainFate, listNames } from '../../core/rules/wording/move';
import { Button } from './Button';
import styles from './FolderField.module.css';
import { Section } from './layout';
import { Notice } from './Notice';
import { reveal } from './reveal';
import { useEscape } from './useEscape';

interface Props {
  label: string;
  dir: string;
  isChosen: boolean;
  /** Where the app shows a text that gives way, such as "in the trash". */
  keptIn: string;
  /** An empty folder asks for the default. */
  onPlan(folder: string): Promise<MovePlan>;
  onMove(folder: string, fingerprint: string): Promise<void>;
  hint?: string;
}

export function FolderField({ label, dir, isChosen, keptIn, onPlan, onMove, hint }: Props): ReactNode {
  const [typed, setTyped] = useState(dir);
  const [shown, setShown] = useState<{ folder: string; plan?: MovePlan; refusal?: string }>();
  const { folder = '', plan, refusal } = shown ?? {};
  useEscape(() => setShown(undefined));

  const preview = (wanted: string, earlierRefusal?: string): Promise<void> =>
    onPlan(wanted).then(
      (found) => setShown({ folder: wanted, plan: found, refusal: earlierRefusal }),
      (error) => setShown({ folder: wanted, refusal: causeOf(error) }),
    );
  const move = ({ fingerprint }: MovePlan): Promise<void> =>
    onMove(folder, fingerprint).then(
      () => setShown(undefined),
      (error) => preview(folder, causeOf(error)),
    );
  const onSubmit = (event: FormEvent): void => {
    event.preventDefault();
    if (typed !== dir) void preview(typed);
  };

  return (
    <Section title="Folder">
      <div className="card padded stack">
        <form className="actions" onSubmit={onSubmit}>
          <input
            className="grow"
            aria-label={label}
            value={typed}
            onChange={(event) => {
              setTyped(event.target.value);
              setShown(undefined);
            }}
          />
          <Button isDisabled={typed === dir} onPress={() => preview(typed)}>
            Use this folder
          </Button>
          {isChosen && <Button onPress={() => preview('')}>Use the default</Button>}
        </form>
        {!shown && <p className="small">{hint} You see what will happen before anything moves.</p>}
        {shown && (
          <div className="stack" ref={reveal}>
            {refusal && <Notice tone="warning">{refusal}</Notice>}
            {plan && (
              <div className={styles.plan} role="status" aria-label="What will happen">
                <strong>Move to {plan.to}?</strong>
                {plan.groups.length === 0 && <p>There are no files to move yet.</p>}
                {plan.groups.map((group) => (
                  <p key={group.fate}>
                    {explainFate(group, keptIn)}
                    <span className="small">{listNames(group)}</span>
                  </p>
                ))}
                <div className="actions">
                  <Button look="primary" onPress={() => move(plan)}>
                    Move
                  </Button>
                  <Button onPress={() => setShown(undefined)}>Cancel</Button>
                </div>
              </div>
            )}
          </div>
        )}
      </div>
    </Section>
  );
}
