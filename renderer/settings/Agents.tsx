import type { ReactNode } from 'react';
import type { AgentStatus } from '../../core/rules/api/snapshot';
import { formatAgo } from '../../core/rules/format';
import { explainEdit } from '../../core/rules/wording/agents';
import { call } from '../bridge';
import { useNow, useSnapshot } from '../store';
import { Button } from '../ui/Button';
import { Section } from '../ui/layout';
import { Row, TextSetting } from './fields';

function describe({ isConnected, lastHookAt, edits, label }: AgentStatus, now: number): string {
  if (!isConnected) return `Not connected. ${edits.map((edit) => explainEdit(edit, label)).join('. ')}.`;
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
        {agents
          .flatMap(({ settings }) => settings)
          .map((key) => (
            <TextSetting key={key} setting={key} size="lines" placeholder="One to a line" />
          ))}
      </div>
    </Section>
  );
}
