import { errorCode } from '../../rules/values';

/** Gives undefined for what cannot be read. */
export type Try = <Result>(read: () => Result) => Result | undefined;

/** Gives all that a walk finds, and only then throws for the first thing that it had to pass over. */
export function* pastUnreadable<Item>(walk: (tried: Try) => Iterable<Item>): Generator<Item> {
  const errors: unknown[] = [];
  yield* walk((read) => {
    try {
      return read();
    } catch (error) {
      // An agent may delete a session at any moment.
      if (errorCode(error) !== 'ENOENT') errors.push(error);
      return undefined;
    }
  });
  if (errors.length > 0) throw errors[0];
}
