import { create } from 'zustand';
import type { InjectionCap } from '../core/rules/agents/profile';
import { tightestCap } from '../core/rules/agents/profile';
import type { AgentStatus, Snapshot } from '../core/rules/api/snapshot';
import { failureOf } from '../core/rules/failures/failed';
import type { Failure } from '../core/rules/failures/failure';
import { SECOND } from '../core/rules/time';
import { bridge, call } from './bridge';
import { invalidate } from './queries';
import { closeFailure } from './ui/toast';

interface State {
  snapshot?: Snapshot;
  /** Why the service cannot be reached. */
  failure?: Failure;
  now: number;
}

export const useStore = create<State>(() => ({ now: Date.now() }));

/** For components inside the shell, which draws nothing until there is a snapshot. */
export const useSnapshot = <Part>(select: (snapshot: Snapshot) => Part): Part =>
  useStore((state) => select(state.snapshot as Snapshot));

export const useNow = (): number => useStore((state) => state.now);

export function navigate(route: string): void {
  location.hash = `/${route}`;
}

export function connectStore(): void {
  const show = (snapshot: Snapshot): void => {
    const { snapshot: before = snapshot, failure } = useStore.getState();
    invalidate(before.revisions, snapshot.revisions);
    const isMended = before.problems.some(({ id }) => !snapshot.problems.some((problem) => problem.id === id));
    if (failure || isMended) closeFailure();
    useStore.setState({ snapshot, failure: undefined, now: Date.now() });
  };
  bridge.subscribe((push) => {
    if ('route' in push) navigate(push.route);
    else if ('snapshot' in push) show(push.snapshot);
    else useStore.setState(push);
  });
  // A push that came first may be the newer.
  call('snapshot').then(
    (snapshot) => useStore.getState().snapshot ?? show(snapshot),
    (error) => useStore.setState({ failure: failureOf(error) }),
  );
  setInterval(() => document.hidden || useStore.setState({ now: Date.now() }), SECOND);
}

/** What the agent with the tightest limit lets a hook inject. */
export const useInjectionCap = (): InjectionCap | undefined => tightestCap(useSnapshot((snapshot) => snapshot.agents));

/** The first agent is the usual one. */
export const useUsualAgent = (): AgentStatus | undefined => useSnapshot((snapshot) => snapshot.agents[0]);
