// In a hook that an agent waits for, the build puts this in place of the failures' words, which most runs never need.
import { join } from 'node:path';
import type * as Explain from '../core/rules/failures/explain';

const load = (): typeof Explain => require(join(__dirname, 'explain.cjs'));

export const explainFailure: typeof Explain.explainFailure = (failure) => load().explainFailure(failure);
export const whyUnreadable: typeof Explain.whyUnreadable = (failure) => load().whyUnreadable(failure);
