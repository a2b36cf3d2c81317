// What makes up the dashboard's address, kept so that a bookmark of it outlives a restart.
import { randomBytes } from 'node:crypto';
import { asCount, asText } from '../../core/rules/values';
import { pathIn } from '../../core/store/files/home';
import { peekState, writeState } from '../../core/store/files/state';

export interface Bookmark {
  /** In the path, not a cookie: browsers share cookies among all ports of a host. */
  token: string;
  /** The one that it first took by itself. */
  port?: number;
}

export const newToken = (): string => randomBytes(24).toString('base64url');

export function readBookmark(home: string): Bookmark | undefined {
  const { token, port } = peekState(pathIn(home, 'dashboard')) ?? {};
  const kept = /^[\w-]{32}$/.exec(asText(token) ?? '')?.[0];
  return kept ? { token: kept, port: (asCount(port) ?? 0) % 65_536 || undefined } : undefined;
}

export const writeBookmark = (home: string, bookmark: Bookmark): void =>
  writeState(pathIn(home, 'dashboard'), bookmark, { durable: true });
