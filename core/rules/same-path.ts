const onWindows = (path: string): string => path.replaceAll('/', '\\').toLowerCase();

/** For a path that another program has written down. On Windows it may have either slash, and any letter case. */
export const isSamePath = (one: string, other: string, platform: string): boolean =>
  platform === 'win32' ? onWindows(one) === onWindows(other) : one === other;
