import type { ReactNode } from 'react';
import { Button } from './Button';
import { Notice } from './Notice';

/** Asks before the one thing that cannot be undone. */
export function ConfirmErase({ onErase, onCancel }: { onErase(): unknown; onCancel(): void }): ReactNode {
  return (
    <Notice
      tone="warning"
      actions={
        <>
          <Button onPress={onErase}>Delete it</Button>
          <Button onPress={onCancel}>Keep it</Button>
        </>
      }
    >
      This cannot be undone.
    </Notice>
  );
}
