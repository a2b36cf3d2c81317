import { type ReactNode, useEffect, useRef, useState } from 'react';
import { byteLength, plural } from '../../core/rules/format';
import type { MemoryFile } from '../../core/rules/memory/sections';
import { joinTexts } from '../../core/rules/texts/join';
import { call } from '../bridge';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';
import { showToast } from '../ui/toast';
import { type Draft, discardDraft, draftOf, setDraft } from './drafts';

interface Props {
  projectId: string;
  file: MemoryFile;
  draft: Draft;
}

export function Editor({ projectId, file, draft }: Props): ReactNode {
  const [onDisk, setOnDisk] = useState<Draft>();
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), []);

  const save = async (text: string): Promise<void> => {
    const { conflict } = await call('memory.save', { projectId, file, text, revision: (onDisk ?? draft).revision });
    setOnDisk(conflict);
    // Words that were typed during the save stay in the editor.
    if (!conflict && draftOf(projectId, file)?.text === draft.text) setDraft(projectId, file, undefined);
  };
  const discard = async (): Promise<void> => {
    if (!(await discardDraft(projectId, file))) return;
    const undo = async (): Promise<void> => {
      await discardDraft(projectId, file);
      setDraft(projectId, file, draft);
    };
    showToast({ message: 'Discarded. The draft is kept among the earlier versions.', undo });
  };
  return (
    <div className="stack memory-detail">
      <textarea
        ref={field}
        className="editor"
        aria-label={`${file}.md`}
        value={draft.text}
        onChange={(event) => setDraft(projectId, file, { text: event.target.value, revision: draft.revision })}
      />
      {onDisk && (
        <>
          <Notice tone="warning">
            {file}.md changed on disk while you were editing, so nothing was saved. That version is below. Whichever you
            choose, the other is kept among the earlier versions.
          </Notice>
          <textarea className="editor" aria-label="The version on disk" value={onDisk.text} readOnly />
        </>
      )}
      <div className="actions">
        {onDisk && (
          <Button look="primary" onPress={() => save(joinTexts(onDisk.text, draft.text))}>
            Keep both
          </Button>
        )}
        <Button look={onDisk ? 'plain' : 'primary'} onPress={() => save(draft.text)}>
          {onDisk ? 'Replace it with mine' : 'Save'}
        </Button>
        <Button onPress={discard}>Discard</Button>
        <span className="small">
          {plural(byteLength(draft.text), 'byte')}
          {draft.isUnstored && '. Save before you close this window: the draft is too large to outlive it.'}
        </span>
      </div>
    </div>
  );
}
