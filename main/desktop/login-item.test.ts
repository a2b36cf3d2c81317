import { expect, onTestFinished, test, vi } from 'vitest';
import { pathIn } from '../../core/store/files/home';
import { sandbox } from '../../testing/unit';
import { removeUnwantedLoginItem } from './login-item';

vi.mock('electron', () => ({
  app: { isPackaged: true, getLoginItemSettings: () => ({ openAtLogin: true }), setLoginItemSettings() {} },
}));

test('on Windows a demo leaves the user’s login item alone', () => {
  const box = sandbox();
  box.configure({});
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  expect(removeUnwantedLoginItem(box.home)).toBe(true);
  box.write(pathIn(box.home, 'sampleMarker'), '');
  expect(removeUnwantedLoginItem(box.home)).toBe(false);
});
