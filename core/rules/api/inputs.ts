// What the parts of the contract are made from.
import * as v from 'valibot';

export const id = v.pipe(v.string(), v.nonEmpty(), v.maxLength(300));
export const nothing = v.undefined();
export const text = (maxLength: number): v.GenericSchema<string> => v.pipe(v.string(), v.maxLength(maxLength));

/** `stale` are the queries whose answers it changes. */
export const command = <Schema extends v.GenericSchema, const Stale extends string[]>(
  input: Schema,
  ...stale: Stale
): { input: Schema; stale: Stale } => ({ input, stale });
