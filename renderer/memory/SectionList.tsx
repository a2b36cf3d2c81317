import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '../../core/rules/format';
import { isMemoryFile, type PlannedSection } from '../../core/rules/memory/sections';
import type { MemoryView } from '../../core/rules/memory/view';
import { explainReason, SECTION_TITLES } from '../../core/rules/wording/memory';
import { call } from '../bridge';
import { useSetting } from '../settings/fields';
import { Button } from '../ui/Button';
import { Select } from '../ui/layout';
import { showError, showToast } from '../ui/toast';
import { beginEdit, useDraft } from './drafts';
import { Editor } from './Editor';

interface Props {
  projectId: string;
  view: MemoryView;
}

function HandoffDetails({ projectId, view }: Props): ReactNode {
  const cap = useSetting('thresholds.handoff_max_redeliveries');
  const restore = async (name: string): Promise<void> => {
    await call('memory.restore', { projectId, name });
    showToast({ message: 'Restored. The handoff that it replaced is now among the earlier ones.' });
  };
  const earlier = view.earlierHandoffs.map((name) => [
    name,
    name.replace(/^(.{10})T(\d\d)-(\d\d).*/, 'Replaced $1 $2:$3 UTC'),
  ]);
  return (
    <div className="session-line small memory-detail">
      <p>
        Delivered {plural(view.handoffDeliveries, 'time')}
        {cap > 0 && `. It is shown in full ${plural(cap, 'time')}, then listed.`}
      </p>
      {earlier.length > 0 && (
        <Select
          label="Restore an earlier handoff"
          value=""
          options={{ '': 'Restore an earlier one…', ...Object.fromEntries(earlier) }}
          onChange={(name) => name && restore(name).catch(showError)}
        />
      )}
    </div>
  );
}

function SectionRow({ section, ...props }: Props & { section: PlannedSection }): ReactNode {
  const { name, bytes, injected, listed, reason } = section;
  const { projectId, view } = props;
  const draft = useDraft(projectId, name);
  const hasHandoff = name === 'handoff' && (reason !== 'empty' || view.earlierHandoffs.length > 0);
  return (
    <li aria-label={SECTION_TITLES[name]}>
      <div className="memory-row">
        <span className={injected ? `swatch ${name}` : 'swatch hollow'} />
        <strong title={section.path ?? undefined}>{SECTION_TITLES[name]}</strong>
        <p className="actions small">
          {injected && <span className="badge accent">Injected</span>}
          {listed && <span className="badge warning">Listed</span>}
          {!injected && explainReason(section)}
        </p>
        <span className="muted">{reason !== 'empty' && plural(bytes, 'byte')}</span>
        {isMemoryFile(name) && (
          <Button look="icon" icon={Pencil} isDisabled={draft !== undefined} onPress={() => beginEdit(projectId, name)}>
            {`Edit ${name}.md`}
          </Button>
        )}
      </div>
      {hasHandoff && <HandoffDetails {...props} />}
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
