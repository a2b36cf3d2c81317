import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { formatTokens } from '../../core/rules/format';
import { explainEdit } from '../../core/rules/wording/agents';
import { UNTRIED, WHAT_A_TRIM_IS } from '../../core/rules/wording/trim';
import { call } from '../bridge';
import { useSnapshot } from '../store';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';

/** Stored, because the user leaves to send the prompt that is confirmed here. */
const useFirstRun = create(persist(() => ({ isFollowing: false }), { name: 'first-run' }));

const setFollowing = (isFollowing: boolean): void => void useFirstRun.setState({ isFollowing });

export function FirstRun(): ReactNode {
  const { agents, isSample, settings } = useSnapshot((snapshot) => snapshot);
  const { isFollowing } = useFirstRun();
  const [addsStatusLine, setAddsStatusLine] = useState(false);
  // Undefined until the user chooses here, so that a choice made elsewhere stands.
  const [draftsNotes, setDraftsNotes] = useState<boolean>();
  const [trims, setTrims] = useState<boolean>();
  const [agent] = agents;
  if (!agent || isSample) return null;

  if (agent.isConnected && isFollowing) {
    return agent.lastHookAt ? (
      <Notice tone="success" actions={<Button onPress={() => setFollowing(false)}>Done</Button>}>
        <strong>It works.</strong> The first report from {agent.label} has arrived.
      </Notice>
    ) : (
      <Notice tone="info">
        <strong>Connected.</strong> Send any prompt in {agent.label}, and its first report is confirmed here.
        {agent.commands.reload && ` If it is not, type ${agent.commands.reload} there.`}
      </Notice>
    );
  }
  if (agents.some(({ isConnected }) => isConnected)) return null;

  const connect = async (): Promise<void> => {
    await call('agents.connect', { agent: agent.id, addsStatusLine });
    setFollowing(true);
    if (draftsNotes !== undefined) await call('settings.set', { key: 'notes.use_model', value: draftsNotes });
    if (trims !== undefined)
      await call('settings.set', { key: 'compact.automatic_method', value: trims ? 'trim' : 'summary' });
  };
  return (
    <section className="card first-run" aria-label="First run">
      <h2>Compact at a quiet moment, not in the middle of a task</h2>
      <p className="muted">
        Once connected, Tidemark knows each session’s limits and when it is idle.{' '}
        {settings.values['compact.words_max_bytes'] > 0 &&
          'After every summary it gives the session your own messages again, and the agent can recall the rest. '}
        Connecting does this:
      </p>
      <ul className="muted">
        {agent.edits.map((edit) => (
          <li key={edit.path}>{explainEdit(edit, agent.label)}</li>
        ))}
      </ul>
      <label className="check">
        <input
          type="checkbox"
          checked={draftsNotes ?? settings.values['notes.use_model']}
          onChange={(event) => setDraftsNotes(event.target.checked)}
        />
        <span>
          Draft notes from what sessions learn <span className="badge accent">Recommended</span>
          <br />
          <span className="small">
            This uses your {agent.accountName} account, for up to{' '}
            {formatTokens(settings.values['notes.daily_token_limit'])} tokens a day.
          </span>
        </span>
      </label>
      {agent.trims && (
        <label className="check">
          <input
            type="checkbox"
            checked={trims ?? settings.values['compact.automatic_method'] === 'trim'}
            onChange={(event) => setTrims(event.target.checked)}
          />
          <span>
            Trim instead of summarising automatically, when that makes enough room
            <br />
            <span className="small">
              {WHAT_A_TRIM_IS} {UNTRIED}
            </span>
          </span>
        </label>
      )}
      {agent.statusLine === 'nobody' && (
        <label className="check">
          <input
            type="checkbox"
            checked={addsStatusLine}
            onChange={(event) => setAddsStatusLine(event.target.checked)}
          />
          Also show a gauge in its status line
        </label>
      )}
      <div className="actions">
        <Button look="primary" onPress={connect}>{`Connect ${agent.label}`}</Button>
        <span className="small">You can undo it in Settings.</span>
      </div>
    </section>
  );
}
