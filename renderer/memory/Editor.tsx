import { type ReactNode, useEffect, useRef, useState } from 'react';
import { byteLength, plural } from '../../core/rules/format';
import type { MemoryFile } from '../../core/rules/memory/sections';
import { call } from '../bridge';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';
import { type Draft, setDraft } from './drafts';

interface Props {
  projectId: string;
  file: MemoryFile;
  draft: Draft;
}

export function Editor({ projectId, file, draft }: Props): ReactNode {
  const [onDisk, setOnDisk] = useState<Draft>();
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), []);

  const save = async (): Promise<void> => {
    const { conflict } = await call('memory.save', {
      projectId,
      file,
      text: draft.text,
      revision: (onDisk ?? draft).revision,
    });
    setOnDisk(conflict);
    if (!conflict) setDraft(projectId, file, undefined);
  };
  return (
    <div className="stack memory-detail">
      <textarea
        ref={field}
        className="editor"
        aria-label={`${file}.md`}
        value={draft.text}
        onChange={(event) => setDraft(projectId, file, { ...draft, text: event.target.value })}
      />
      {onDisk && (
        <>
          <Notice tone="warning">
            {file}.md changed on disk while you were editing, so nothing was saved. Take what you need from that
            version, below.
          </Notice>
          <textarea className="editor" aria-label="The version on disk" value={onDisk.text} readOnly />
        </>
      )}
      <div className="actions">
        <Button look="primary" onPress={save}>
          {onDisk ? 'Replace it with mine' : 'Save'}
        </Button>
        <Button onPress={() => setDraft(projectId, file, undefined)}>Discard</Button>
        <span className="small">{plural(byteLength(draft.text), 'byte')}</span>
      </div>
    </div>
  );
}
