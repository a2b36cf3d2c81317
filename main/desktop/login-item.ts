import { app } from 'electron';
import { setAutostartEntry, setLaunchAgent } from './autostart';

const HIDDEN = '--hidden';

export const isLoginLaunch = (): boolean => process.argv.includes(HIDDEN);

export function setStartAtLogin(isOn: boolean): void {
  const program = process.execPath;
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), HIDDEN];
  if (process.platform === 'win32')
    app.setLoginItemSettings({ openAtLogin: isOn, path: program, args: args.map((arg) => `"${arg}"`) });
  else if (process.platform === 'darwin') setLaunchAgent(process.env, isOn ? [program, ...args] : undefined);
  else setAutostartEntry(process.env, isOn ? [program, ...args] : undefined);
}
