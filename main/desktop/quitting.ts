import { app, BaseWindow } from 'electron';
import type { Service } from '../service/service';

/** However the app ends, the service first takes back its notifications and gives up the home. */
export function stopOnQuit(service: Service): void {
  let isStopping = false;
  const stop = (): void => {
    if (!isStopping) void service.stop().finally(() => app.exit());
    isStopping = true;
  };
  app.once('will-quit', (event) => {
    event.preventDefault();
    stop();
  });
  // Windows sends no will-quit at a shutdown or logout. It tells only windows, and the tray has none.
  if (process.platform === 'win32') {
    const listener = new BaseWindow({ show: false, skipTaskbar: true }).on('session-end', () => {
      stop();
      // Electron ends the process at once, unless it is quitting.
      app.quit();
    });
    // This also keeps it from being garbage-collected.
    app.once('before-quit', () => listener.destroy());
  }
}
