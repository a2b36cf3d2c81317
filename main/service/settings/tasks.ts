import type { SettingKey } from '../../../core/rules/settings/schema';
import { saveSetting } from '../../../core/store/settings/save';
import type { Tasks } from '../runtime/tasks';

export const settingTasks = {
  saveSetting: ({ home }, key: SettingKey, value: unknown, replacesMalformed?: boolean) =>
    saveSetting(home, key, value, { replacesMalformed }),
} satisfies Tasks;

export type SettingTasks = typeof settingTasks;
