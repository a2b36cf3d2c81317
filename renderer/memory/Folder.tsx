import { type ReactNode, useState } from 'react';
import type { MemoryView } from '../../core/memory/view';
import { call } from '../bridge';
import { Button } from '../ui/Button';
import { Section } from '../ui/layout';

export function Folder({ projectId, view }: { projectId: string; view: MemoryView }): ReactNode {
  const [folder, setFolder] = useState(view.dir);
  return (
    <Section title="Folder">
      <div className="card padded stack">
        <div className="actions">
          <input
            className="grow"
            aria-label="Memory folder"
            value={folder}
            onChange={(event) => setFolder(event.target.value)}
          />
          <Button isDisabled={folder === view.dir} onPress={() => call('memory.move', { projectId, folder })}>
            Use this folder
          </Button>
          {view.isChosenDir && (
            <Button onPress={() => call('memory.move', { projectId, folder: '' })}>Use the default</Button>
          )}
        </div>
        <p className="small">
          A relative path is inside the project. Files that the new folder lacks are copied to it, and the old folder
          stays.
        </p>
      </div>
    </Section>
  );
}
