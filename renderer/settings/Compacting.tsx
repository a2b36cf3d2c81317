import type { ReactNode } from 'react';
import { Section, Segmented } from '../ui/layout';
import { SettingRow, saveSetting, TextSetting, useSetting } from './fields';

const METHOD = 'compact.automatic_method';

export function Compacting(): ReactNode {
  return (
    <Section title="Compacting">
      <div className="card rows">
        <SettingRow setting={METHOD}>
          <Segmented
            label="When it compacts by itself"
            value={useSetting(METHOD)}
            options={{ summary: 'Summarise', trim: 'Trim' }}
            onChange={(method) => saveSetting(METHOD, method)}
          />
        </SettingRow>
        <TextSetting setting="compact.words_max_bytes" />
        <TextSetting setting="compact.auto_projects" size="lines" placeholder="One folder to a line" />
        <TextSetting setting="compact.countdown_ms" />
      </div>
    </Section>
  );
}
