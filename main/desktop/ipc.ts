import { ipcMain } from 'electron';
import type { Reply } from '../../core/rules/api/contract';
import { CALL_CHANNEL } from '../../core/rules/api/routes';
import type { Service } from '../service/service';
import { APP_URL } from './protocol';
import type { MainWindow } from './window';

export function connectIpc(service: Service, window: MainWindow): void {
  ipcMain.handle(CALL_CHANNEL, async (event, method: unknown, input: unknown): Promise<string> => {
    const isOurs = event.senderFrame?.url.startsWith(APP_URL);
    const reply: Reply = isOurs
      ? await service.call(method, input)
      : { isOk: false, failure: { code: 'unknown-sender' } };
    return JSON.stringify(reply);
  });
  service.subscribe((snapshot) => window.push({ snapshot }));
}
