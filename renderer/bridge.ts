import type { Bridge, Input, Method, Output } from '../core/api/contract';
import { httpBridge } from './http-bridge';

export const bridge = (window as { tidemark?: Bridge }).tidemark ?? httpBridge;

/** Rejects with a message that is fit to show. */
export async function call<Name extends Method>(
  method: Name,
  ...[input]: Input<Name> extends undefined ? [] : [Input<Name>]
): Promise<Output<Name>> {
  const reply = await bridge.call(method, input);
  if (!reply.isOk) throw new Error(reply.error);
  return reply.value as Output<Name>;
}
