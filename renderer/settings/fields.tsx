import { type ChangeEvent, type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { explainFailure } from '../../core/rules/failures/explain';
import { causeOf } from '../../core/rules/failures/failed';
import { parseTyped, type SettingKey, type Settings, settingOf } from '../../core/rules/settings/schema';
import { call } from '../bridge';
import { useSnapshot } from '../store';
import { showError } from '../ui/toast';

export const useSetting = <Key extends SettingKey>(key: Key): Settings[Key] =>
  useSnapshot((snapshot) => snapshot.settings.values[key]);

export const useOverride = (key: SettingKey): string | undefined =>
  useSnapshot((snapshot) => snapshot.settings.overrides[key]);

export const saveSetting = (key: SettingKey, value: unknown): void =>
  void call('settings.set', { key, value }).catch(showError);

interface RowProps {
  label: string;
  help?: ReactNode;
  /** The environment variable that sets the value. */
  variable?: string;
  children: ReactNode;
}

export function Row({ label, help, variable, children }: RowProps): ReactNode {
  return (
    <div className="field">
      <div>
        <p className="actions">
          <strong>{label}</strong>
          {variable && <span className="badge warning">Set by {variable}</span>}
        </p>
        <p className="small">{help}</p>
      </div>
      <div className="field-control">{children}</div>
    </div>
  );
}

export function SettingRow({ setting, children }: { setting: SettingKey; children: ReactNode }): ReactNode {
  const { label, help } = settingOf(setting);
  return (
    <Row label={label} help={help} variable={useOverride(setting)}>
      {children}
    </Row>
  );
}

interface InputProps {
  setting: SettingKey;
  label?: string;
  placeholder?: string;
  size?: 'short' | 'long' | 'lines';
}

/** Saves on Enter or on leaving the field. Escape gives up the edit, and a bad value stays to be corrected. */
export function SettingInput({ setting, label, placeholder, size = 'short' }: InputProps): ReactNode {
  const schema = settingOf(setting);
  const saved = schema.kind.format(useSetting(setting));
  const [draft, setDraft] = useState<{ text: string; base: string; error?: string }>();
  const errorId = useId();
  // Once the saved value moves, the draft has been taken or overtaken.
  if (draft && draft.base !== saved) setDraft(undefined);

  const commit = async (): Promise<void> => {
    if (!draft) return;
    const parsed = parseTyped(setting, draft.text.trim());
    if ('failure' in parsed) return setDraft({ ...draft, error: explainFailure(parsed.failure) });
    if (schema.kind.format(parsed.value) === saved) return setDraft(undefined);
    await call('settings.set', { key: setting, value: parsed.value }).catch((error) =>
      setDraft({ ...draft, error: causeOf(error) }),
    );
  };
  const props = {
    className: size,
    value: draft?.text ?? saved,
    placeholder,
    disabled: useOverride(setting) !== undefined,
    'aria-label': label ?? schema.label,
    'aria-invalid': draft?.error !== undefined,
    'aria-describedby': draft?.error && errorId,
    onChange: (event: ChangeEvent<{ value: string }>) => setDraft({ text: event.target.value, base: saved }),
    onBlur: commit,
    onKeyDown(event: KeyboardEvent): void {
      if (event.key === 'Escape') setDraft(undefined);
      if (event.key === 'Enter' && size !== 'lines' && !event.nativeEvent.isComposing) void commit();
    },
  };
  return (
    <>
      {size === 'lines' ? <textarea rows={2} {...props} /> : <input {...props} />}
      {draft?.error && (
        <p id={errorId} className="error-text" role="alert">
          {draft.error}
        </p>
      )}
    </>
  );
}

export function TextSetting(props: InputProps): ReactNode {
  return (
    <SettingRow setting={props.setting}>
      <SettingInput {...props} />
    </SettingRow>
  );
}

interface SwitchProps {
  label: string;
  isOn: boolean;
  isDisabled?: boolean;
  onChange(isOn: boolean): void;
}

export function Switch({ label, isOn, isDisabled, onChange }: SwitchProps): ReactNode {
  return (
    <input
      type="checkbox"
      role="switch"
      aria-label={label}
      aria-checked={isOn}
      checked={isOn}
      disabled={isDisabled}
      onChange={(event) => onChange(event.target.checked)}
    />
  );
}

export function SwitchSetting({ setting }: { setting: SettingKey }): ReactNode {
  return (
    <SettingRow setting={setting}>
      <Switch
        label={settingOf(setting).label}
        isOn={useSetting(setting) === true}
        isDisabled={useOverride(setting) !== undefined}
        onChange={(isOn) => saveSetting(setting, isOn)}
      />
    </SettingRow>
  );
}
