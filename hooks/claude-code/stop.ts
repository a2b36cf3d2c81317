// The end of a turn. The client does not wait for this hook, so it can wait for the reply to reach the disk.

import { sweepTemporaryFiles } from '../../core/store/files/write';
import { runHook } from './run-hook';
import { trackSession } from './track';

runHook(trackSession, ({ home, at }) => sweepTemporaryFiles(home, at));
