export const CALL_CHANNEL = 'tidemark:call';
export const PUSH_CHANNEL = 'tidemark:push';

export const sessionRoute = (id: string | undefined): string =>
  id ? `sessions/${encodeURIComponent(id)}` : 'sessions';
