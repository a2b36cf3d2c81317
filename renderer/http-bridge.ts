import type { Bridge } from '../core/rules/api/contract';
import type { Failure } from '../core/rules/failures/failure';

const LOST: Failure = { code: 'server-lost' };

/** The same contract as the desktop's bridge, over the server's two endpoints. */
export const httpBridge: Bridge = {
  async call(method, input) {
    const response = await fetch('api/call', { method: 'POST', body: JSON.stringify({ method, input }) }).catch(
      () => undefined,
    );
    if (!response) return { isOk: false, failure: LOST };
    return response.ok ? response.json() : { isOk: false, failure: { code: 'quoted', text: await response.text() } };
  },
  subscribe(listener) {
    const events = new EventSource('api/events');
    events.onmessage = ({ data }) => listener(JSON.parse(data));
    events.onerror = () => listener({ failure: LOST });
    return () => events.close();
  },
};
