import { expectHandoff } from './remember';
import { runHook, type Step } from './run-hook';

const COMMANDS: Record<string, Step> = { 'tidemark:remember': expectHandoff };

runHook((call) => COMMANDS[String(call.payload.command_name)]?.(call));
