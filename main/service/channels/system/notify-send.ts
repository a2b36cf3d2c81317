// Linux, with buttons. node-notifier hides the process, and interrupting it is the only way to close what it shows.
import { execFile } from 'node:child_process';
import { ATTEMPT_SPACING } from '../../../../core/rules/nudge/episode';
import { failureIn, type Show } from './toast';

export const notifySend: Show = ({ title, message, buttons, isSilent }, onEnd) => {
  const actions = buttons.map((label, index) => `--action=${index}=${label}`);
  const hints = isSilent ? ['--hint=boolean:suppress-sound:true'] : [];
  const args = ['--app-name=Tidemark', `--expire-time=${ATTEMPT_SPACING}`, ...hints, ...actions, '--', title, message];
  const child = execFile('notify-send', args, (error, stdout, stderr) =>
    onEnd(child.killed ? {} : { failure: failureIn(error ?? stderr), button: buttons[Number.parseInt(stdout, 10)] }),
  );
  return () => child.kill('SIGINT');
};
