import { type ReactNode, useState } from 'react';
import type { SecretPlace } from '../../core/rules/api/snapshot';
import { LARK_HOSTS } from '../../core/rules/settings/schema';
import { call } from '../bridge';
import { useSnapshot } from '../store';
import { Button } from '../ui/Button';
import { Section, Segmented, Select } from '../ui/layout';
import { showToast } from '../ui/toast';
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

function Secret(): ReactNode {
  const place = useSnapshot((snapshot) => snapshot.larkSecret);
  const [typed, setTyped] = useState('');
  const save = (secret: string): Promise<void> => call('lark.secret', { secret }).then(() => setTyped(''));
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
            autoComplete="off"
            placeholder={place === 'none' ? '' : 'Saved'}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          {place === 'none' || typed ? (
            <Button isDisabled={!typed.trim()} onPress={() => save(typed)}>
              Save secret
            </Button>
          ) : (
            <Button onPress={() => save('')}>Remove secret</Button>
          )}
        </>
      )}
    </Row>
  );
}

function Account(): ReactNode {
  const baseUrl = useSetting('lark.base_url');
  const when = useSetting('lark.when');
  const regions = {
    [baseUrl]: baseUrl,
    [LARK_HOSTS.feishu]: 'Feishu (China)',
    [LARK_HOSTS.lark]: 'Lark (international)',
  };
  const sendTest = async (): Promise<void> => {
    await call('nudge.test', { channel: 'lark' });
    showToast({ message: 'Lark accepted the message.' });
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
      <Row label="Check the setup" help="The app needs a published bot, and the permission im:message:send_as_bot.">
        <Button onPress={sendTest}>Send test</Button>
      </Row>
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
