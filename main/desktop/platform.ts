// What the app does differently on each system, apart from Electron.

/** Electron's own register the app with Windows and hear a later click. On macOS they need a signed app. */
export const prefersElectronNotifications = (platform: NodeJS.Platform): boolean => platform === 'win32';

/** The disk image, or the read-only copy that Gatekeeper makes of an app which the Finder has not moved. */
export const isTemporaryPlace = (platform: NodeJS.Platform, execPath: string): boolean =>
  platform === 'darwin' && /\/AppTranslocation\/|^\/Volumes\/Tidemark[^/]*\/[^/]+\.app\//.test(execPath);

const MAC_PACKAGE_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin'];

/** The Finder's PATH has only the system's folders, and so no Node, tmux or qmd. */
export function searchPath(platform: NodeJS.Platform, path: string): string {
  if (platform !== 'darwin') return path;
  return [...new Set([...path.split(':').filter(Boolean), ...MAC_PACKAGE_FOLDERS])].join(':');
}
