import * as v from 'valibot';
import { type Handlers, INPUTS, type Method, type Reply } from '../../../core/rules/api/contract';
import { causeOf } from '../../../core/rules/values';

const isMethod = (name: unknown): name is Method => typeof name === 'string' && Object.hasOwn(INPUTS, name);

/** The only way from a page to a handler. Nothing that arrives is trusted. */
export async function dispatch(handlers: Handlers, method: unknown, input: unknown): Promise<Reply> {
  if (!isMethod(method)) return { isOk: false, error: 'There is no such method.' };
  const parsed = v.safeParse(INPUTS[method], input);
  if (!parsed.success) {
    const fields = parsed.issues.map((issue) => v.getDotPath(issue) ?? 'input');
    return { isOk: false, error: `Invalid ${fields.join(', ')} for ${method}.` };
  }
  try {
    return { isOk: true, value: await handlers[method](parsed.output as never) };
  } catch (error) {
    return { isOk: false, error: causeOf(error) };
  }
}
