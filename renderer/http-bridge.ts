import type { Bridge, Push } from '../core/rules/api/contract';
import type { Failure } from '../core/rules/failures/failure';

const LOST: Failure = { code: 'server-lost' };

/** A setting is saved as its page closes. Requests that outlive a page share 64 KB. */
const MAX_KEPT_ALIVE = 10_000;

/** Holds the event stream until `signal` ends it. */
function stream(listener: (push: Push) => void, signal: AbortSignal): Promise<void> | undefined {
  if (signal.aborted) return undefined;
  const events = new EventSource('api/events');
  events.onmessage = ({ data }) => listener(JSON.parse(data));
  events.onerror = () => listener({ failure: LOST });
  return new Promise((resolve) => signal.addEventListener('abort', () => resolve(events.close())));
}

/**
 * A browser allows six connections to a server, so all tabs share one stream. A visible tab holds it, because a hidden
 * one may be put to sleep.
 */
function subscribe(listener: (push: Push) => void): () => void {
  const name = `events ${location.pathname}`;
  const tabs = new BroadcastChannel(name);
  tabs.onmessage = ({ data }) => listener(data);
  const share = (push: Push): void => {
    tabs.postMessage(push);
    listener(push);
  };
  let turn: AbortController | undefined;
  const volunteer = (): void => {
    turn?.abort();
    if (document.hidden) return;
    turn = new AbortController();
    const { signal } = turn;
    // It rejects when the tab is hidden before its turn.
    navigator.locks.request(name, { signal }, () => stream(share, signal)).catch(() => {});
  };
  volunteer();
  document.addEventListener('visibilitychange', volunteer);
  return () => {
    document.removeEventListener('visibilitychange', volunteer);
    turn?.abort();
    tabs.close();
  };
}

/** The same contract as the desktop's bridge, over the server's two endpoints. */
export const httpBridge: Bridge = {
  async call(method, input) {
    const body = JSON.stringify({ method, input });
    const keepalive = ['settings.set', 'lark.secret', 'ntfy.token'].includes(method) && body.length < MAX_KEPT_ALIVE;
    const response = await fetch('api/call', { method: 'POST', body, keepalive }).catch(() => undefined);
    if (!response) return { isOk: false, failure: LOST };
    return response.ok ? response.json() : { isOk: false, failure: { code: 'quoted', text: await response.text() } };
  },
  subscribe,
};
