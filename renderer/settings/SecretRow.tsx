import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { SecretPlace } from '../../core/rules/api/snapshot';
import { onLeave } from '../address';
import { call } from '../bridge';
import { useSnapshot } from '../store';
import { Button } from '../ui/Button';
import { showError } from '../ui/toast';
import { Row } from './fields';

const SECRETS = {
  larkSecret: { command: 'lark.secret', label: 'App secret', noun: 'secret', variable: 'LARK_APP_SECRET' },
  ntfyToken: { command: 'ntfy.token', label: 'Access token', noun: 'token', variable: 'TIDEMARK_NTFY_TOKEN' },
} as const;

type SecretId = keyof typeof SECRETS;

const HELP: Record<SecretPlace, ReactNode> = {
  none: 'It goes into the system keyring, and is never shown again.',
  environment: 'It is not stored.',
  keyring: 'Saved in the system keyring.',
  file: (
    <span className="warning-text">
      No system keyring was available, so it is saved unencrypted, in a file that only you can read.
    </span>
  ),
};

/** Unlike other drafts, these are never stored by the page. */
const useTyped = create<Record<SecretId, string>>(() => ({ larkSecret: '', ntfyToken: '' }));

export async function saveTypedSecret(id: SecretId): Promise<void> {
  const secret = useTyped.getState()[id];
  if (!secret.trim()) return;
  await call(SECRETS[id].command, { secret });
  if (useTyped.getState()[id] === secret) useTyped.setState({ [id]: '' });
}

onLeave('settings', () => Promise.all([saveTypedSecret('larkSecret'), saveTypedSecret('ntfyToken')]).catch(showError));

export function SecretRow({ id, isOptional }: { id: SecretId; isOptional?: boolean }): ReactNode {
  const { command, label, noun, variable } = SECRETS[id];
  const place = useSnapshot((snapshot) => snapshot[id]);
  const typed = useTyped((all) => all[id]);
  const unset = isOptional ? 'Optional' : '';
  return (
    <Row label={label} help={HELP[place]} variable={place === 'environment' ? variable : undefined}>
      {place !== 'environment' && (
        <>
          <input
            type="password"
            aria-label={label}
            autoComplete="new-password"
            placeholder={place === 'none' ? unset : 'Saved'}
            value={typed}
            onChange={(event) => useTyped.setState({ [id]: event.target.value })}
            onKeyDown={({ key }) => {
              if (key === 'Escape') useTyped.setState({ [id]: '' });
              if (key === 'Enter') saveTypedSecret(id).catch(showError);
            }}
          />
          {place === 'none' || typed ? (
            <Button isDisabled={!typed.trim()} onPress={() => saveTypedSecret(id)}>{`Save ${noun}`}</Button>
          ) : (
            <Button onPress={() => call(command, { secret: '' })}>{`Remove ${noun}`}</Button>
          )}
        </>
      )}
    </Row>
  );
}
