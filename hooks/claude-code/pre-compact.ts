// Claude Code adds what this hook prints to the summariser's instructions, whoever started the compaction.
import { pinsForSummariser } from '../../core/store/memory/files';
import { findPlace } from '../place';
import { print } from '../print';
import { runHook } from './run-hook';

runHook((call) => print(pinsForSummariser(findPlace(call), call.sessionId)));
