import { join } from 'node:path';
import { app, BrowserWindow, nativeImage, nativeTheme, shell } from 'electron';
import type { Push } from '../../core/rules/api/contract';
import { PUSH_CHANNEL } from '../../core/rules/api/routes';
import type { ReportFailure } from '../../core/rules/failures/failure';
import { SECOND } from '../../core/rules/time';
import { drawAppIcon } from './icon';
import { APP_URL } from './protocol';

/** The one window. Closing it destroys the renderer, and showing it makes a new one. */
export class MainWindow {
  private window?: BrowserWindow;
  private crashedAt = 0;

  constructor(
    private readonly outDir: string,
    private readonly report: ReportFailure,
  ) {}

  show(route?: string): void {
    void app.dock?.show();
    if (!this.window) {
      this.window = this.open(route ?? '');
      return;
    }
    if (route) this.push({ route });
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
  }

  push(push: Push): void {
    if (this.window && !this.window.webContents.isCrashed()) this.window.webContents.send(PUSH_CHANNEL, push);
  }

  private open(route: string): BrowserWindow {
    const window = new BrowserWindow({
      title: 'Tidemark',
      width: 1040,
      height: 720,
      minWidth: 480,
      minHeight: 420,
      autoHideMenuBar: true,
      icon: nativeImage.createFromBuffer(drawAppIcon(64)),
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#16191c' : '#f6f7f8',
      webPreferences: {
        preload: join(this.outDir, 'preload', 'index.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
      },
    });
    const { webContents } = window;
    webContents.on('will-navigate', (event) => event.preventDefault());
    webContents.setWindowOpenHandler(({ url }) => {
      if (/^https?:\/\//i.test(url)) void shell.openExternal(url);
      return { action: 'deny' };
    });
    webContents.on('render-process-gone', (_, { reason }) => this.recover(window, reason));
    window.on('close', () => this.forget(window)).on('closed', () => this.forget(window));
    // A load that fails because the window was closed meanwhile needs no report.
    window.loadURL(`${APP_URL}#/${route}`).catch(() => {});
    return window;
  }

  private forget(window: BrowserWindow): void {
    if (this.window === window) this.window = undefined;
  }

  private recover(window: BrowserWindow, reason: string): void {
    if (reason === 'clean-exit' || this.window !== window) return;
    this.report({ code: 'window-crashed', reason });
    const isCrashLoop = Date.now() - this.crashedAt < 5 * SECOND;
    this.crashedAt = Date.now();
    this.window = isCrashLoop ? undefined : this.open(window.webContents.getURL().split('#/')[1] ?? '');
    window.destroy();
  }
}
