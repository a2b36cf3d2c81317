import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { settingsTable } from '../../../scripts/settings-reference';
import { ROOT } from '../../../testing/sandbox';

test('the settings reference is the schema’s', async () => {
  const path = join(ROOT, 'docs', 'settings.md');
  const page = readFileSync(path, 'utf8');
  expect(page).toContain('| Key |');
  await expect(page.replace(/^\| Key \|.*(\n\|.*)*/m, settingsTable)).toMatchFileSnapshot(path);
});
