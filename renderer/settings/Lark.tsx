import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import type { SecretPlace } from '../../core/rules/api/snapshot';
import { LARK_HOSTS } from '../../core/rules/settings/schema';
import { onLeave } from '../address';
import { call } from '../bridge';
import { useSnapshot } from '../store';
import { Button } from '../ui/Button';
import { Section, Segmented, Select } from '../ui/layout';
import { closeToast, showError, showToast } from '../ui/toast';
import { commit } from './drafts';
import { Row, SettingRow, SwitchSetting, saveSetting, TextSetting, useSetting } from './fields';

const SECRET_HELP: Record<SecretPlace, ReactNode> = {
  none: 'It goes into the system keyring, and is never shown again.',
  environment: 'It is not stored.',
  keyring: 'Saved in the system keyring.',
  file: (
    <span className="warning-text">
      No system keyring was available, so it is saved unencrypted, in a file that only you can read.
    </span>
  ),
};

/** Unlike other drafts, it is never stored by the page. */
const useTypedSecret = create(() => '');

async function saveTypedSecret(): Promise<void> {
  const secret = useTypedSecret.getState();
  if (!secret.trim()) return;
  await call('lark.secret', { secret });
  useTypedSecret.setState((typed) => (typed === secret ? '' : typed));
}

onLeave('settings', () => saveTypedSecret().catch(showError));

function Secret(): ReactNode {
  const place = useSnapshot((snapshot) => snapshot.larkSecret);
  const typed = useTypedSecret();
  return (
    <Row
      label="App secret"
      help={SECRET_HELP[place]}
      variable={place === 'environment' ? 'LARK_APP_SECRET' : undefined}
    >
      {place !== 'environment' && (
        <>
          <input
            type="password"
            aria-label="App secret"
            autoComplete="new-password"
            placeholder={place === 'none' ? '' : 'Saved'}
            value={typed}
            onChange={(event) => useTypedSecret.setState(event.target.value)}
            onKeyDown={({ key }) => {
              if (key === 'Escape') useTypedSecret.setState('');
              if (key === 'Enter') saveTypedSecret().catch(showError);
            }}
          />
          {place === 'none' || typed ? (
            <Button isDisabled={!typed.trim()} onPress={saveTypedSecret}>
              Save secret
            </Button>
          ) : (
            <Button onPress={() => call('lark.secret', { secret: '' })}>Remove secret</Button>
          )}
        </>
      )}
    </Row>
  );
}

/** It tests what the form shows, so that is saved first. */
function Check(): ReactNode {
  const [isSending, setSending] = useState(false);
  const sendTest = async (): Promise<void> => {
    const unsaved = (await commit('lark.app_id')) ?? (await commit('lark.owner'));
    if (unsaved) return showToast({ message: unsaved, isError: true });
    await saveTypedSecret();
    closeToast();
    setSending(true);
    await call('nudge.test', { channel: 'lark' }).finally(() => setSending(false));
    showToast({ message: 'Lark accepted the message.' });
  };
  return (
    <Row label="Check the setup" help="The app needs a published bot, and the permission im:message:send_as_bot.">
      <span className="small" role="status">
        {isSending && 'Waiting for Lark…'}
      </span>
      <Button onPress={sendTest}>Send test</Button>
    </Row>
  );
}

function Account(): ReactNode {
  const baseUrl = useSetting('lark.base_url');
  const when = useSetting('lark.when');
  const regions = {
    [baseUrl]: baseUrl || 'Choose a region',
    [LARK_HOSTS.feishu]: 'Feishu (China)',
    [LARK_HOSTS.lark]: 'Lark (international)',
  };
  return (
    <>
      <SettingRow setting="lark.base_url">
        <Select
          label="Region"
          value={baseUrl}
          options={regions}
          onChange={(url) => saveSetting('lark.base_url', url)}
        />
      </SettingRow>
      <TextSetting setting="lark.app_id" size="long" placeholder="cli_…" />
      <Secret />
      <TextSetting setting="lark.owner" size="long" placeholder="ou_… or an email address" />
      <SettingRow setting="lark.when">
        <Segmented
          label="When to send"
          value={when}
          options={{ always: 'Always', away: 'Only when away' }}
          onChange={(value) => saveSetting('lark.when', value)}
        />
      </SettingRow>
      <Check />
    </>
  );
}

export function Lark(): ReactNode {
  const isEnabled = useSetting('lark.enabled');
  return (
    <Section title="Lark">
      <div className="card rows">
        <SwitchSetting setting="lark.enabled" />
        {isEnabled && <Account />}
      </div>
    </Section>
  );
}
