// What every way of showing a notification shares.
import { SECOND } from '../../../core/rules/time';

/** The same as in electron-builder.yml. Windows files toasts and the login item under it. */
export const APP_ID = 'app.tidemark.desktop';

/** Systems report that a notification failed, and not that it is showing. On Windows a virus scan may come first. */
export const failureWindow = (isWindows: boolean): number => (isWindows ? 5 : 1.5) * SECOND;

/** Linux notification daemons read the body as markup. */
export function escapeBody(body: string, platform: NodeJS.Platform = process.platform): string {
  return platform === 'linux' ? body.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') : body;
}
