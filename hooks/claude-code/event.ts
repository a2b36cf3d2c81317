import { runHook } from './run-hook';
import { trackSession } from './track';

runHook(trackSession);
