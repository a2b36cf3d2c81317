// The record that an agent has been connected: since when, and how to undo it.

import type { Runtime } from '../../agents/common/agent';
import { pathIn } from '../files/home';
import { recoverState, writeState } from '../files/state';
import { removeFile } from '../files/write';

export interface Connection {
  connectedAt: number;
  runtime: Runtime;
  undo: unknown;
}

const connectionPath = (home: string, agentId: string): string => pathIn(home, 'agents', agentId, 'connection.json');

export const readConnection = (
  home: string,
  agentId: string,
  report: (message: string) => void,
): Connection | undefined =>
  recoverState(connectionPath(home, agentId), report, ({ connectedAt, runtime, undo }) =>
    typeof connectedAt === 'number' && Array.isArray(runtime) && typeof runtime[0] === 'string'
      ? { connectedAt, runtime: [runtime[0], ...runtime.slice(1)], undo }
      : undefined,
  );

export function writeConnection(home: string, agentId: string, connection: Connection | undefined): void {
  if (connection) writeState(connectionPath(home, agentId), connection, { durable: true });
  else removeFile(connectionPath(home, agentId));
}
