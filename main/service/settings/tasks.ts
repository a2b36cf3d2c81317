import type { SettingKey } from '../../../core/rules/settings/schema';
import { saveSetting } from '../../../core/store/settings/save';
import type { Tasks } from '../runtime/tasks';

export const settingTasks = {
  saveSetting: ({ home }, key: SettingKey, value: unknown) => saveSetting(home, key, value),
} satisfies Tasks;

export type SettingTasks = typeof settingTasks;
