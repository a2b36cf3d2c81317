import { create } from 'zustand';
import type { Snapshot } from '../core/rules/api/snapshot';
import { SECOND } from '../core/rules/time';
import { causeOf } from '../core/rules/values';
import { bridge, call } from './bridge';

interface State {
  snapshot?: Snapshot;
  /** Why the service cannot be reached. */
  failure?: string;
  /** The parts of the address after `#/`. */
  route: string[];
  now: number;
}

const readRoute = (): string[] => location.hash.replace(/^#\/?/, '').split('/').filter(Boolean).map(decodeURIComponent);

export const useStore = create<State>(() => ({ route: readRoute(), now: Date.now() }));

/** For components inside the shell, which draws nothing until there is a snapshot. */
export const useSnapshot = <Part>(select: (snapshot: Snapshot) => Part): Part =>
  useStore((state) => select(state.snapshot as Snapshot));

export const useNow = (): number => useStore((state) => state.now);

export function navigate(route: string): void {
  location.hash = `/${route}`;
}

export function connectStore(): void {
  const show = (snapshot: Snapshot): void => useStore.setState({ snapshot, failure: undefined, now: Date.now() });
  bridge.subscribe((push) => {
    if ('route' in push) navigate(push.route);
    else if ('snapshot' in push) show(push.snapshot);
    else useStore.setState(push);
  });
  call('snapshot').then(show, (error) => useStore.setState({ failure: causeOf(error) }));
  addEventListener('hashchange', () => useStore.setState({ route: readRoute() }));
  setInterval(() => document.hidden || useStore.setState({ now: Date.now() }), SECOND);
}
