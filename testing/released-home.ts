import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './sandbox';

export const SAMPLE_SESSION = '0a1b2c3d-sample-session';

export const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());

/**
 * Puts a user's files from a released version into a sandbox, and returns a clock offset for the time they were made.
 * Never edit such a fixture: add another beside it.
 */
export function restoreUser(box, version) {
  const fixture = join(ROOT, 'testing', 'fixtures', `user-${version}`);
  for (const name of filesUnder(fixture)) {
    const bytes = readFileSync(join(fixture, name));
    const user = /\.jsonl?$/.test(name) ? JSON.stringify(box.user).slice(1, -1) : box.user;
    box.write(
      join(box.user, name),
      name.endsWith('.ids') ? bytes : bytes.toString().replaceAll('/home/user/.', `${user}/.`),
    );
  }
  return { ahead: Date.parse(box.sidecar()[SAMPLE_SESSION].ts) + 5000 - Date.now() };
}
