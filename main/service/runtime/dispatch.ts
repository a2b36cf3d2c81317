import * as v from 'valibot';
import {
  COMMANDS,
  type Command,
  type Handlers,
  QUERIES,
  type Query,
  type Reply,
} from '../../../core/rules/api/contract';
import { failureOf, stackOf } from '../../../core/rules/failures/failed';
import type { Log } from '../../../core/store/files/log';

const isQuery = (name: unknown): name is Query => typeof name === 'string' && Object.hasOwn(QUERIES, name);
const isCommand = (name: unknown): name is Command => typeof name === 'string' && Object.hasOwn(COMMANDS, name);

export const madeStaleBy = (method: unknown): readonly Query[] => (isCommand(method) ? COMMANDS[method].stale : []);

/** The only way from a page or a button to a handler. Nothing that arrives is trusted. */
export async function dispatch(handlers: Handlers, log: Log, method: unknown, input: unknown): Promise<Reply> {
  if (!isQuery(method) && !isCommand(method)) return { isOk: false, failure: { code: 'no-such-method' } };
  const parsed = v.safeParse(isQuery(method) ? QUERIES[method] : COMMANDS[method].input, input);
  if (!parsed.success) {
    const fields = parsed.issues.map((issue) => v.getDotPath(issue) ?? 'input');
    return { isOk: false, failure: { code: 'invalid-input', method, fields } };
  }
  try {
    return { isOk: true, value: await handlers[method](parsed.output as never) };
  } catch (error) {
    if (stackOf(error)) log.caught(error);
    return { isOk: false, failure: failureOf(error) };
  }
}
