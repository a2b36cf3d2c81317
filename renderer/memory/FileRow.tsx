import { Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plural } from '../../core/rules/format';
import { isMemoryFile } from '../../core/rules/memory/sections';
import { Button } from '../ui/Button';
import { beginEdit, type Target, useDraft } from './drafts';
import { Earlier } from './Earlier';
import styles from './Earlier.module.css';
import { Editor, fileNameOf } from './Editor';

interface Props {
  title: string;
  path?: string;
  swatch?: string;
  status: ReactNode;
  bytes?: number;
  /** Without one, or with a section that is no file, the row only tells. */
  target?: Target<string>;
  earlierCount: number;
  children?: ReactNode;
}

/** A part of memory, with its editor and its earlier versions. */
export function FileRow({ title, path, swatch, status, bytes, target, earlierCount, children }: Props): ReactNode {
  const draft = useDraft(target);
  const [isEarlierOpen, setEarlierOpen] = useState(false);
  const editable = target && isMemoryFile(target.file) ? { ...target, file: target.file } : undefined;
  const versioned = target?.file === 'pins' ? { ...target, file: 'pins' as const } : editable;
  const hasEarlier = versioned && earlierCount > 0;
  return (
    <li aria-label={title}>
      <div className={swatch ? 'memory-row' : 'memory-row plain'}>
        {swatch && <span className={`swatch ${swatch}`} />}
        <strong title={path}>{title}</strong>
        <p className="actions small">
          {status}
          {hasEarlier && (
            <button
              type="button"
              className={styles.toggle}
              aria-expanded={isEarlierOpen}
              onClick={() => setEarlierOpen(!isEarlierOpen)}
            >
              {plural(earlierCount, 'earlier version')}
            </button>
          )}
        </p>
        <span className="muted">{bytes !== undefined && plural(bytes, 'byte')}</span>
        {editable && (
          <Button look="icon" icon={Pencil} isDisabled={draft !== undefined} onPress={() => beginEdit(editable)}>
            {`Edit ${fileNameOf(editable)}`}
          </Button>
        )}
      </div>
      {children}
      {isEarlierOpen && hasEarlier && <Earlier {...versioned} onRestored={() => setEarlierOpen(false)} />}
      {draft && editable && <Editor target={editable} draft={draft} />}
    </li>
  );
}
