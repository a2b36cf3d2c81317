import type { Surroundings } from '../../../core/agents/common/agent';
import type { Snapshot } from '../../../core/rules/api/snapshot';
import type { Clock } from '../../../core/rules/time';
import type { Environment } from '../../../core/rules/values';
import type { Keyring } from '../channels/lark/secret';
import type { Notifier } from '../channels/notifier';
import type { Problems } from './problems';

/** What the program around the service provides. */
export interface Host {
  kind: Snapshot['host'];
  /** In order of preference. The next is tried only when one reports a failure. */
  notifiers: readonly Notifier[];
  keyring?: Keyring;
  show?(route: string): void;
  isAway?(): boolean;
  openFile?(path: string): Promise<void>;
  setStartAtLogin?(isOn: boolean): void;
}

export interface ServiceOptions {
  home: string;
  env: Environment;
  clock: Clock;
  /** The folder of built files. */
  outDir: string;
  host: Host;
}

/** What each part of the service is given. `settings` is always current. */
export interface Context extends ServiceOptions, Surroundings {
  problems: Problems;
  /** Asks for a new snapshot and a tick, soon. */
  changed(): void;
}
