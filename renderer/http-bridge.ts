import type { Bridge } from '../core/rules/api/contract';

const UNREACHABLE =
  'The connection to "tidemark serve" is lost. If it was restarted, open the address that it printed.';

/** The same contract as the desktop's bridge, over the server's two endpoints. */
export const httpBridge: Bridge = {
  async call(method, input) {
    const response = await fetch('api/call', { method: 'POST', body: JSON.stringify({ method, input }) }).catch(
      () => undefined,
    );
    return response?.ok ? response.json() : { isOk: false, error: (await response?.text()) ?? UNREACHABLE };
  },
  subscribe(listener) {
    const events = new EventSource('api/events');
    events.onmessage = ({ data }) => listener(JSON.parse(data));
    events.onerror = () => listener({ failure: UNREACHABLE });
    return () => events.close();
  },
};
