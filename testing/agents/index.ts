import { AGENTS } from '../../core/agents';
import { IS_WINDOWS } from '../sandbox';

// libsql does not let go of a file when it is closed, so Windows could not delete a sandbox.
export const EVERY_AGENT = AGENTS.filter(({ profile }) => !IS_WINDOWS || profile.id !== 'opencode');
