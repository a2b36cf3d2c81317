import { expect, onTestFinished, test, vi } from 'vitest';
import { pathIn } from '../../../core/store/files/home';
import { writeState } from '../../../core/store/files/state';
import { sandbox } from '../../../testing/unit';
import { Problems } from '../runtime/problems';
import { Secret } from './secret';

function storedSecret(get) {
  const { home } = sandbox();
  writeState(pathIn(home, 'larkSecret'), { inKeyring: true });
  const host = { keyring: { get: vi.fn(get), set: async () => {} }, isAway: () => true };
  const secret = new Secret({ home, env: {}, host, problems: new Problems(() => {}) }, 'larkSecret');
  return { secret, host, asked: host.keyring.get };
}

test('the keyring is asked at the start and after a change, and not for each message', async () => {
  const { secret, asked } = storedSecret(async () => 'first');
  secret.read();
  expect(asked).toHaveBeenCalledTimes(1);
  secret.read();
  expect([await secret.reveal(), await secret.reveal()]).toEqual(['first', 'first']);
  expect(asked).toHaveBeenCalledTimes(1);
  asked.mockResolvedValue('second');
  await secret.save('second');
  expect(await secret.reveal()).toBe('second');
});

test.each([
  ['darwin', 1],
  ['linux', 2],
])('on %s, a refusal at the start and a message while the user is away make %i questions', async (name, count) => {
  const { secret, host, asked } = storedSecret(() => Promise.reject(new Error('denied')));
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue(name);
  onTestFinished(() => platform.mockRestore());
  secret.read();
  await expect(secret.reveal()).rejects.toMatchObject({ failure: { code: 'keyring-locked' } });
  expect(asked).toHaveBeenCalledTimes(count);
  host.isAway = () => false;
  asked.mockResolvedValue('allowed');
  expect(await secret.reveal()).toBe('allowed');
});
