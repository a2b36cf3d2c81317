// The part of opencode's plugin interface that Tidemark uses.
import type { Json } from '../../core/rules/values';

interface Answer {
  error?: unknown;
}

export interface Client {
  session: { summarize(call: { path: { id: string }; body: Json }): Promise<Answer> };
  tui: { showToast(call: { body: { title: string; message: string; variant: 'info' } }): Promise<unknown> };
  /** The client that plugins are given has no method for a message's parts, though the server has the route. */
  _client: { patch(call: { url: string; body: Json }): Promise<Answer> };
}

export interface PluginInput {
  client: Client;
  directory: string;
}

export interface Model {
  id: string;
  providerID: string;
  limit: { context?: number; input?: number; output?: number };
}

export interface ToolContext {
  sessionID: string;
  abort: AbortSignal;
}
