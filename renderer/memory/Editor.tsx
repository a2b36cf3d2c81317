import { type ReactNode, useEffect, useRef, useState } from 'react';
import { byteLength, plural } from '../../core/rules/format';
import { joinTexts } from '../../core/rules/texts/join';
import { call } from '../bridge';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';
import { showToast } from '../ui/toast';
import { type Draft, discardDraft, draftOf, setDraft, type Target } from './drafts';

export const fileNameOf = ({ file, worktree }: Target): string => (worktree ? `handoffs/${worktree}.md` : `${file}.md`);

interface Props {
  target: Target;
  draft: Draft;
}

export function Editor({ target, draft }: Props): ReactNode {
  const fileName = fileNameOf(target);
  const [onDisk, setOnDisk] = useState<Draft>();
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), []);

  const save = async (text: string): Promise<void> => {
    const { conflict } = await call('memory.save', { ...target, text, revision: (onDisk ?? draft).revision });
    setOnDisk(conflict);
    // Words that were typed during the save stay in the editor.
    if (!conflict && draftOf(target)?.text === draft.text) setDraft(target, undefined);
  };
  const discard = async (): Promise<void> => {
    if (!(await discardDraft(target))) return;
    const undo = async (): Promise<void> => {
      await discardDraft(target);
      setDraft(target, draft);
    };
    showToast({ message: 'Discarded. The draft is kept among the earlier versions.', undo });
  };
  return (
    <div className="stack memory-detail">
      <textarea
        ref={field}
        className="editor"
        aria-label={fileName}
        value={draft.text}
        onChange={(event) => setDraft(target, { text: event.target.value, revision: draft.revision })}
      />
      {onDisk && (
        <>
          <Notice tone="warning">
            {fileName} changed on disk while you were editing, so nothing was saved. That version is below. Whichever
            you choose, the other is kept among the earlier versions.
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
