import { Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plural } from '../../core/rules/format';
import { isMemoryFile, type PlannedSection } from '../../core/rules/memory/sections';
import type { MemoryView } from '../../core/rules/memory/view';
import { explainReason, SECTION_TITLES } from '../../core/rules/wording/memory';
import { useSetting } from '../settings/fields';
import { Button } from '../ui/Button';
import { beginEdit, useDraft } from './drafts';
import { Earlier } from './Earlier';
import styles from './Earlier.module.css';
import { Editor } from './Editor';

interface Props {
  projectId: string;
  view: MemoryView;
}

function Deliveries({ count }: { count: number }): ReactNode {
  const cap = useSetting('thresholds.handoff_max_redeliveries');
  return (
    <p className="small memory-detail">
      Delivered {plural(count, 'time')}
      {cap > 0 && `. It is shown in full ${plural(cap, 'time')}, then listed.`}
    </p>
  );
}

function SectionRow({ section, projectId, view }: Props & { section: PlannedSection }): ReactNode {
  const { name, bytes, injected, listed, reason } = section;
  const draft = useDraft(projectId, name);
  const [isEarlierOpen, setEarlierOpen] = useState(false);
  const earlier = view.earlierCounts[name] ?? 0;
  return (
    <li aria-label={SECTION_TITLES[name]}>
      <div className="memory-row">
        <span className={injected ? `swatch ${name}` : 'swatch hollow'} />
        <strong title={section.path ?? undefined}>{SECTION_TITLES[name]}</strong>
        <p className="actions small">
          {injected && <span className="badge accent">Injected</span>}
          {listed && <span className="badge warning">Listed</span>}
          {!injected && explainReason(section)}
          {earlier > 0 && (
            <button
              type="button"
              className={styles.toggle}
              aria-expanded={isEarlierOpen}
              onClick={() => setEarlierOpen(!isEarlierOpen)}
            >
              {plural(earlier, 'earlier version')}
            </button>
          )}
        </p>
        <span className="muted">{reason !== 'empty' && plural(bytes, 'byte')}</span>
        {isMemoryFile(name) && (
          <Button look="icon" icon={Pencil} isDisabled={draft !== undefined} onPress={() => beginEdit(projectId, name)}>
            {`Edit ${name}.md`}
          </Button>
        )}
      </div>
      {name === 'handoff' && reason !== 'empty' && <Deliveries count={view.handoffShown} />}
      {isEarlierOpen && earlier > 0 && (isMemoryFile(name) || name === 'pins') && (
        <Earlier projectId={projectId} file={name} onRestored={() => setEarlierOpen(false)} />
      )}
      {draft && isMemoryFile(name) && <Editor projectId={projectId} file={name} draft={draft} />}
    </li>
  );
}

export function SectionList(props: Props): ReactNode {
  return (
    <ul className="card rows memory-sections">
      {props.view.plan.sections.map((section) => (
        <SectionRow key={section.name} section={section} {...props} />
      ))}
    </ul>
  );
}
