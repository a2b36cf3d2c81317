// What the app does differently on each system, apart from Electron.

/**
 * On macOS, Electron's own need a signed app. On Windows they hear a later click, by putting the running program in the
 * Start menu. Outside a package that would be a bare Electron.
 */
export function notifierOrder(platform: NodeJS.Platform, isPackaged: boolean): ('system' | 'electron')[] {
  if (platform !== 'win32') return ['system', 'electron'];
  return isPackaged ? ['electron', 'system'] : ['system'];
}

/** The disk image, or the read-only copy that Gatekeeper makes of an app which the Finder has not moved. */
export const isTemporaryPlace = (platform: NodeJS.Platform, execPath: string): boolean =>
  platform === 'darwin' && /\/AppTranslocation\/|^\/Volumes\/Tidemark[^/]*\/[^/]+\.app\//.test(execPath);

const MAC_PACKAGE_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin'];

/** The Finder's PATH has only the system's folders, and so no Node, tmux or qmd. */
export function searchPath(platform: NodeJS.Platform, path: string): string {
  if (platform !== 'darwin') return path;
  return [...new Set([...path.split(':').filter(Boolean), ...MAC_PACKAGE_FOLDERS])].join(':');
}
