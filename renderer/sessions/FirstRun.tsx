import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { AgentStatus } from '../../core/rules/api/snapshot';
import { formatTokens, listed, plural } from '../../core/rules/format';
import { explainEdit } from '../../core/rules/wording/agents';
import { UNTRIED, WHAT_A_TRIM_IS } from '../../core/rules/wording/trim';
import { call } from '../bridge';
import { useSnapshot } from '../store';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';

/** Stored, because the user leaves to send the prompt that is confirmed here. */
const useFirstRun = create(persist(() => ({ isFollowing: false }), { name: 'first-run' }));

const setFollowing = (isFollowing: boolean): void => void useFirstRun.setState({ isFollowing });

const labelsOf = (agents: readonly AgentStatus[], word?: 'or'): string =>
  listed(
    agents.map(({ label }) => label),
    word,
  );

function Following({ connected }: { connected: AgentStatus[] }): ReactNode {
  const heard = connected.filter(({ lastHookAt }) => lastHookAt);
  const reload = connected.find(({ commands }) => commands.reload);
  return heard.length > 0 ? (
    <Notice tone="success" actions={<Button onPress={() => setFollowing(false)}>Done</Button>}>
      <strong>It works.</strong> The first report from {labelsOf(heard)} has arrived.
    </Notice>
  ) : (
    <Notice tone="info">
      <strong>Connected.</strong> Send any prompt in {labelsOf(connected, 'or')}, and its first report is confirmed
      here.
      {reload &&
        ` If it is not, type ${reload.commands.reload} ${connected.length > 1 ? `in ${reload.label}` : 'there'}.`}
    </Notice>
  );
}

function Check(props: { isOn: boolean; onChange(isOn: boolean): void; help?: string; children: ReactNode }): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" checked={props.isOn} onChange={(event) => props.onChange(event.target.checked)} />
      <span>
        {props.children}
        {props.help && <span className="small">{props.help}</span>}
      </span>
    </label>
  );
}

function Offer({ offered }: { offered: AgentStatus[] }): ReactNode {
  const settings = useSnapshot((snapshot) => snapshot.settings.values);
  const [declined, setDeclined] = useState<string[]>([]);
  const [addsStatusLine, setAddsStatusLine] = useState(false);
  // Undefined until the user chooses here, so that a choice made elsewhere stands.
  const [draftsNotes, setDraftsNotes] = useState<boolean>();
  const [trims, setTrims] = useState<boolean>();
  const chosen = offered.filter(({ id }) => !declined.includes(id));
  const [drafting, trimming] = [chosen.filter((agent) => agent.draftsNotes), chosen.filter((agent) => agent.trims)];
  const withStatusLine = chosen.find(({ statusLine }) => statusLine === 'nobody');
  const editsOf = ({ edits, label }: AgentStatus): string[] => edits.map((edit) => explainEdit(edit, label));
  const only = (some: AgentStatus[]): string =>
    some.length < chosen.length ? ` It applies to ${labelsOf(some)}.` : '';

  // One that fails must not cost the user the others, or their choices.
  const connect = async (): Promise<void> => {
    const results = await Promise.allSettled(
      chosen.map(({ id }) => call('agents.connect', { agent: id, addsStatusLine })),
    );
    if (results.some(({ status }) => status === 'fulfilled')) {
      setFollowing(true);
      if (draftsNotes !== undefined) await call('settings.set', { key: 'notes.use_model', value: draftsNotes });
      if (trims !== undefined)
        await call('settings.set', { key: 'compact.automatic_method', value: trims ? 'trim' : 'summary' });
    }
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  };
  return (
    <section className="card first-run" aria-label="First run">
      <h2>Compact at a quiet moment, not in the middle of a task</h2>
      <p className="muted">
        Once connected, Tidemark knows each session’s limits and when it is idle.{' '}
        {settings['compact.words_max_bytes'] > 0 &&
          'After every summary it gives the session your own messages again, and the agent can recall the rest. '}
        {offered.length > 1 ? 'It has found these agents, which can share one memory:' : 'Connecting does this:'}
      </p>
      {offered.length > 1 ? (
        <fieldset aria-label="Agents to connect">
          {offered.map((agent) => (
            <Check
              key={agent.id}
              isOn={chosen.includes(agent)}
              onChange={(isOn) =>
                setDeclined(isOn ? declined.filter((id) => id !== agent.id) : [...declined, agent.id])
              }
              help={`${editsOf(agent).join('. ')}.`}
            >
              <strong>{agent.label}</strong>
            </Check>
          ))}
        </fieldset>
      ) : (
        <ul className="muted">
          {offered.flatMap(editsOf).map((edit) => (
            <li key={edit}>{edit}</li>
          ))}
        </ul>
      )}
      {drafting.length > 0 && (
        <Check
          isOn={draftsNotes ?? settings['notes.use_model']}
          onChange={setDraftsNotes}
          help={`This uses your ${listed(
            drafting.map(({ accountName }) => accountName),
            'or',
          )} account, for up to ${formatTokens(settings['notes.daily_token_limit'])} tokens a day.${only(drafting)}`}
        >
          Draft notes from what sessions learn <span className="badge accent">Recommended</span>
        </Check>
      )}
      {trimming.length > 0 && (
        <Check
          isOn={trims ?? settings['compact.automatic_method'] === 'trim'}
          onChange={setTrims}
          help={`${WHAT_A_TRIM_IS} ${UNTRIED}${only(trimming)}`}
        >
          Trim instead of summarising automatically, when that makes enough room
        </Check>
      )}
      {withStatusLine && (
        <Check isOn={addsStatusLine} onChange={setAddsStatusLine}>
          Also show a gauge in {chosen.length > 1 ? `${withStatusLine.label}’s` : 'its'} status line
        </Check>
      )}
      <div className="actions">
        <Button look="primary" isDisabled={chosen.length === 0} onPress={connect}>
          {`Connect ${chosen.length === 1 ? labelsOf(chosen) : plural(chosen.length, 'agent')}`}
        </Button>
        <span className="small">You can undo it in Settings.</span>
      </div>
    </section>
  );
}

export function FirstRun(): ReactNode {
  const { agents, isSample } = useSnapshot((snapshot) => snapshot);
  const { isFollowing } = useFirstRun();
  const [connected, found] = [agents.filter((agent) => agent.isConnected), agents.filter((agent) => agent.isFound)];
  if (isSample || agents.length === 0) return null;
  if (connected.length > 0) return isFollowing && <Following connected={connected} />;
  return <Offer offered={found.length > 0 ? found : agents.slice(0, 1)} />;
}
