import { writeSync } from 'node:fs';
import { errorCode } from '../core/rules/values';
import { sleepSync } from '../core/store/files/write';

/** Writes to standard output, all of it, before returning. Setting up `process.stdout` would cost 2 ms. */
export function print(text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(1, bytes, written);
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
      sleepSync(1);
    }
  }
}
