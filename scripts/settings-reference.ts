import { SETTING_KEYS, settingOf } from '../core/rules/settings/schema';

/** The table in docs/settings.md. A test keeps the two equal, and `npx vitest run -u` rewrites the page. */
export function settingsTable(): string {
  const rows = SETTING_KEYS.map((key) => {
    const { kind, fallback, label, help, variable } = settingOf(key);
    const override = variable ? ` Overridden by \`${variable}\`.` : '';
    return `| \`${key}\` | \`${JSON.stringify(fallback)}\` | ${kind.expects} | **${label}.** ${help}${override} |`;
  });
  return ['| Key | Default | Value | Meaning |', '|---|---|---|---|', ...rows].join('\n');
}
