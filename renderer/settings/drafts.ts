// What is typed in a setting's field and not yet saved. It outlives the field, and leaving the page saves it.
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Snapshot } from '../../core/rules/api/snapshot';
import { explainFailure } from '../../core/rules/failures/explain';
import { causeOf } from '../../core/rules/failures/failed';
import { parseTyped, SETTING_KEYS, type SettingKey, settingOf } from '../../core/rules/settings/schema';
import { onLeave } from '../address';
import { call } from '../bridge';
import { useStore } from '../store';
import { closeFailure, showToast } from '../ui/toast';

interface Draft {
  text: string;
  /** What the field showed before. */
  base: string;
  error?: string;
}

export const useDrafts = create<Partial<Record<SettingKey, Draft>>>()(
  persist(() => ({}), { name: 'setting-drafts', storage: createJSONStorage(() => sessionStorage) }),
);

export const setDraft = (key: SettingKey, draft?: Draft): void => void useDrafts.setState({ [key]: draft });

/** A malformed value is shown as it was written, so that it can be corrected. */
export const savedText = ({ settings }: Snapshot, key: SettingKey): string =>
  (settings.overrides[key] ? undefined : settings.malformed[key]) ?? settingOf(key).kind.format(settings.values[key]);

const saves = new WeakMap<Draft, Promise<string | undefined>>();

async function save(key: SettingKey, draft: Draft): Promise<string | undefined> {
  const parsed = parseTyped(key, draft.text.trim());
  if ('failure' in parsed) return explainFailure(parsed.failure);
  closeFailure();
  const error = await call('settings.set', { key, value: parsed.value, replacesMalformed: true }).then(
    () => undefined,
    causeOf,
  );
  const isSame = settingOf(key).kind.format(parsed.value) === draft.base;
  if (!error && isSame && useDrafts.getState()[key] === draft) setDraft(key);
  return error;
}

/** Saves a draft once, however often it is asked to. Resolves with why it was not saved, which its field also shows. */
export async function commit(key: SettingKey): Promise<string | undefined> {
  const draft = useDrafts.getState()[key];
  if (!draft) return undefined;
  if (!saves.has(draft)) saves.set(draft, save(key, draft));
  const error = await saves.get(draft);
  if (error && useDrafts.getState()[key] === draft) setDraft(key, { ...draft, error });
  return error && `“${settingOf(key).label}” is not saved. ${error}`;
}

async function commitAll(): Promise<void> {
  const message = (await Promise.all(SETTING_KEYS.map(commit))).find(Boolean);
  if (message) showToast({ message, isError: true });
}

onLeave('settings', commitAll);

useStore.subscribe(({ snapshot }, before) => {
  if (!snapshot || snapshot === before.snapshot) return;
  for (const key of SETTING_KEYS) {
    const draft = useDrafts.getState()[key];
    // Once the saved value moves, the draft has been taken or overtaken.
    if (draft && draft.base !== savedText(snapshot, key)) setDraft(key);
  }
  // A reload may have cut the save short.
  if (!before.snapshot) for (const key of SETTING_KEYS) void commit(key);
});
