import type { ReactNode } from 'react';
import { useSnapshot } from '../store';
import { ScreenHeader, Section } from '../ui/layout';
import { Agents } from './Agents';
import { Compacting } from './Compacting';
import { Dashboard } from './Dashboard';
import { Ntfy, Webhook } from './Elsewhere';
import { SwitchSetting } from './fields';
import { Lark } from './Lark';
import { Memory } from './Memory';
import { Notes } from './Notes';
import { Reminders } from './Reminders';
import './settings.css';

export function SettingsScreen(): ReactNode {
  const isDesktop = useSnapshot((snapshot) => snapshot.host === 'desktop');
  return (
    <>
      <ScreenHeader title="Settings" />
      <Reminders />
      <Compacting />
      <Lark />
      <Ntfy />
      <Webhook />
      <Memory />
      <Notes />
      <Agents />
      {!isDesktop && <Dashboard />}
      {isDesktop && (
        <Section title="App">
          <div className="card rows">
            <SwitchSetting setting="app.start_at_login" />
          </div>
        </Section>
      )}
    </>
  );
}
