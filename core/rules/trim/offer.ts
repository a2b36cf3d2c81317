// Whether to offer a trim, and what to say that it would leave.
import { whyNotNow } from '../live/readiness';
import type { Method } from '../sessions/events';
import type { GaugedSession, TrimForecast } from '../sessions/session';
import { isEnough, type TrimPlan } from './plan';

/** A plan that was made at another size, as after a rewind, is of another conversation. */
export function forecastOf({ stubs, before, estimate }: TrimPlan, tokens: number | null): TrimForecast {
  if (before !== tokens) return {};
  return Object.keys(stubs).length === 0 ? { isEmpty: true, estimate: before } : { estimate };
}

/** Until the next plan is made. What has been added since is the latest work, which a trim leaves whole. */
export const grownBy = ({ estimate, isEmpty }: TrimForecast, growth: number): TrimForecast | undefined =>
  estimate && !isEmpty && growth > 0 ? { estimate: estimate + growth } : undefined;

export const canTrimNow = (session: GaugedSession): boolean => !whyNotNow(session, undefined, 'trim');

export function firstOffer({ blocker, trimBlocker, trim, threshold }: GaugedSession): Method {
  return !blocker && !trimBlocker && !trim?.isEmpty && isEnough(trim?.estimate, threshold.tokens) ? 'trim' : 'summary';
}
