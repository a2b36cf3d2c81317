import { pinFromCommand } from '../pin-command';
import { print } from '../print';
import { expectHandoff, saveExpectedHandoff } from './remember';
import { runHook, type Step } from './run-hook';

const COMMANDS: Record<string, Step> = {
  'tidemark:remember': expectHandoff,
  // Blocking the command shows the answer, and spends no tokens on it.
  'tidemark:pin': (call) =>
    print(
      JSON.stringify({
        decision: 'block',
        reason: pinFromCommand(call, '/pin', String(call.payload.command_args ?? '')),
      }),
    ),
};

// The only Stop that comes here is the one that /remember asks for.
runHook((call) =>
  (call.payload.hook_event_name === 'Stop' ? saveExpectedHandoff : COMMANDS[String(call.payload.command_name)])?.(call),
);
