import { type ReactNode, useState } from 'react';
import { Button } from './Button';
import { Section } from './layout';

interface Props {
  label: string;
  dir: string;
  isChosen: boolean;
  /** An empty folder asks for the default. */
  onMove(folder: string): Promise<void>;
  hint?: string;
}

export function FolderField({ label, dir, isChosen, onMove, hint }: Props): ReactNode {
  const [folder, setFolder] = useState(dir);
  return (
    <Section title="Folder">
      <div className="card padded stack">
        <div className="actions">
          <input
            className="grow"
            aria-label={label}
            value={folder}
            onChange={(event) => setFolder(event.target.value)}
          />
          <Button isDisabled={folder === dir} onPress={() => onMove(folder)}>
            Use this folder
          </Button>
          {isChosen && <Button onPress={() => onMove('')}>Use the default</Button>}
        </div>
        <p className="small">{hint} Files that the new folder lacks are copied to it, and the old folder stays.</p>
      </div>
    </Section>
  );
}
