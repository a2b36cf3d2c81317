import type { ReactNode } from 'react';
import { Button } from './Button';
import { Notice } from './Notice';
import { reveal } from './reveal';

/** Asks before the one thing that cannot be undone. */
export function ConfirmErase({ onErase, onCancel }: { onErase(): unknown; onCancel(): void }): ReactNode {
  return (
    <div ref={reveal}>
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
    </div>
  );
}
