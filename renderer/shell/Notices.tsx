import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { connectingHelps } from '../../core/rules/failures/agents';
import { explainFailure } from '../../core/rules/failures/explain';
import { call } from '../bridge';
import { useSnapshot, useStore } from '../store';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';

/** What the user should know on any screen. */
export function Notices(): ReactNode {
  const { isSample, problems, agents } = useSnapshot((snapshot) => snapshot);
  const failure = useStore((state) => state.failure);
  return (
    <>
      {failure && <Notice tone="warning">{explainFailure(failure)} What you see may be out of date.</Notice>}
      {isSample && (
        <Notice tone="info">Sample data, in a throwaway home. Your own sessions and settings are not touched.</Notice>
      )}
      {agents.map(
        ({ id, label, failure: cause }) =>
          cause && (
            <Notice
              key={id}
              tone="warning"
              actions={
                connectingHelps(cause) && (
                  <Button onPress={() => call('agents.connect', { agent: id })}>Reconnect</Button>
                )
              }
            >
              <strong>{label} is not reporting.</strong> {explainFailure(cause)}
            </Notice>
          ),
      )}
      {problems.map(({ id, failure: cause }) => (
        <Notice
          key={id}
          tone="warning"
          actions={
            <Button look="icon" icon={X} onPress={() => call('problems.dismiss', { id })}>
              Dismiss
            </Button>
          }
        >
          {explainFailure(cause)}
        </Notice>
      ))}
    </>
  );
}
