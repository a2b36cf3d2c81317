import { pathIn } from '../../core/files/home';
import type { HookCall } from './run-hook';

/** Exists from /remember until the Stop that follows it. */
export const handoffRequestPath = ({ home, sessionId }: HookCall): string =>
  pathIn(home, 'live', `${sessionId}.remember.json`);
