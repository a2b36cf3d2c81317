import type { ReactNode } from 'react';
import type { AgentStatus } from '../../core/rules/api/snapshot';
import { formatAgo } from '../../core/rules/format';
import { call } from '../bridge';
import { useNow, useSnapshot } from '../store';
import { Button } from '../ui/Button';
import { Section } from '../ui/layout';
import { Row, TextSetting } from './fields';

function describe({ isConnected, lastHookAt, changes }: AgentStatus, now: number): string {
  if (!isConnected) return `Not connected. ${changes.join('. ')}.`;
  return lastHookAt ? `Connected. Last report ${formatAgo(lastHookAt, now)}.` : 'Connected. Waiting for a report.';
}

export function Agents(): ReactNode {
  const agents = useSnapshot((snapshot) => snapshot.agents);
  const now = useNow();
  return (
    <Section title="Agents">
      <div className="card rows">
        {agents.map((agent) => (
          <Row key={agent.id} label={agent.label} help={describe(agent, now)}>
            {agent.isConnected && agent.statusLine === 'nobody' && (
              <Button onPress={() => call('agents.connect', { agent: agent.id, addsStatusLine: true })}>
                Add status line
              </Button>
            )}
            <Button
              onPress={() => call(agent.isConnected ? 'agents.disconnect' : 'agents.connect', { agent: agent.id })}
            >
              {`${agent.isConnected ? 'Disconnect' : 'Connect'} ${agent.label}`}
            </Button>
          </Row>
        ))}
        <TextSetting setting="claude_code.config_dirs" size="lines" placeholder="One folder to a line" />
      </div>
    </Section>
  );
}
