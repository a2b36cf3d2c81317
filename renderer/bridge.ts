import type { Bridge, DesktopBridge, Input, Method, Output } from '../core/rules/api/contract';
import { Failed } from '../core/rules/failures/failed';
import { httpBridge } from './http-bridge';

const { tidemark: desktop } = window as { tidemark?: DesktopBridge };

export const isServed = !desktop;

export const bridge: Bridge = desktop
  ? { subscribe: desktop.subscribe, call: async (method, input) => JSON.parse(await desktop.call(method, input)) }
  : httpBridge;

/** Rejects with a message that is fit to show. */
export async function call<Name extends Method>(
  method: Name,
  ...[input]: Input<Name> extends undefined ? [] : [Input<Name>]
): Promise<Output<Name>> {
  const reply = await bridge.call(method, input);
  if (!reply.isOk) throw new Failed(reply.failure);
  return reply.value as Output<Name>;
}
