// Failures in the user's words.
import { formatDuration, formatExact, plural } from '../format';
import { localTime } from '../time';
import type { Facts, Failure } from './failure';
import { explainLarkRefusal } from './lark';

const SYSTEM_CAUSES: Record<Facts['system']['errno'], string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the file system is read-only',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EISDIR: 'it is a folder, not a file',
  ENOTDIR: 'part of the path is not a folder',
  ENOENT: 'it does not exist',
};
const NOT_UTF8 = 'not UTF-8 text; save it as UTF-8';
const NOT_A_FILE = 'not a regular file';
const CHANNELS = { desktop: 'The notification', lark: 'The Lark message' };
const LARK_FIELDS = { appId: 'app id', appSecret: 'app secret', owner: 'owner' };

function outOfReach({ agent, sinceVersion, reloadCommand }: Facts['out-of-reach']): string {
  const version = sinceVersion ? `${agent} ${sinceVersion} or later, and ` : '';
  const reload = reloadCommand ? `${reloadCommand} or ` : '';
  return `Tidemark cannot reach into this session.${agent ? ` That takes ${version}${reload}a restart after connecting.` : ''}`;
}

function alreadyRunning({ pid, url }: Facts['already-running']): string {
  if (!pid) return 'Another Tidemark is already running for this home.';
  return url
    ? `Tidemark is already running as a server (process ${pid}). Its dashboard: ${url}`
    : `Tidemark is already running as the desktop app (process ${pid}). Run "tidemark" to open its window.`;
}

const WORDS: { [Code in keyof Facts]: string | ((facts: Facts[Code]) => string) } = {
  unexpected: ({ message }) => message,
  quoted: ({ text }) => text,
  several: ({ failures }) => failures.map(explainFailure).join('\n'),

  system: ({ errno, path }) => (path ? `${path}: ${SYSTEM_CAUSES[errno]}` : SYSTEM_CAUSES[errno]),
  'about-file': ({ path, cause }) => `${path}: ${explainFailure(cause)}`,
  'not-utf8': ({ path }) => `${path} is ${NOT_UTF8}`,
  'not-a-file': ({ path }) => `${path} is ${NOT_A_FILE}`,
  'file-too-large': ({ path, bytes, limit }) => `${path} has ${bytes} bytes, over the limit of ${limit}`,
  'bad-json': ({ path, syntax, line }) =>
    `${path} is not valid JSON: ${syntax}${line ? ` on line ${line}` : ''}. Nothing was changed.`,
  'not-an-object': ({ path, key }) =>
    `${key ? `"${key}" in ${path} must be an` : `${path} must hold a JSON`} object. Nothing was changed.`,
  'newer-format': ({ path }) => `${path} was written by a newer Tidemark and is left alone. Update Tidemark.`,
  'state-damaged': ({ path, keptAs }) =>
    keptAs
      ? `${path} was damaged. It is kept as ${keptAs}, and a new one has been started.`
      : `${path} is damaged, so what it held is forgotten.`,
  'edited-meanwhile': ({ path }) => `${path} has changed on disk meanwhile.`,
  'lock-held': ({ lock }) => `Another Tidemark process is holding the ${lock} lock. Try again.`,
  'home-unwritable': ({ cause }) => `Tidemark cannot save anything until this is fixed. ${explainFailure(cause)}`,
  'build-missing': ({ path }) => `${path} is missing. Build Tidemark with "npm run build", or install it again.`,
  'not-started': ({ command }) => `${command} could not be started`,
  'background-failed': ({ at, cause }) => `Work in the background failed at ${localTime(at)}: ${explainFailure(cause)}`,

  'setting-invalid': ({ key, variable, expects, using }) =>
    `${variable ? `${variable} (${key})` : `${key} in config.json`} must be ${expects}. Using ${JSON.stringify(using)} instead.`,
  'setting-repeated': ({ key }) => `${key} is in config.json twice. Using the later one.`,
  'setting-unknown': ({ key }) => `${key} in config.json is not a setting.`,
  'settings-unreadable': ({ cause, hasLastGood }) =>
    `${explainFailure(cause)} ${hasLastGood ? 'The last settings that could be read are in use, with drafting off.' : 'Default settings are in use.'}`,
  'value-invalid': ({ expects }) => `Enter ${expects}.`,
  'setting-overridden': ({ variable }) => `${variable} sets this value. Unset it to change the value here.`,
  'sidecar-path-ignored': ({ variable }) => `${variable} is ignored: it must name a .json file.`,

  'no-such-method': 'There is no such method.',
  'invalid-input': ({ method, fields }) => `Invalid ${fields.join(', ')} for ${method}.`,
  'unknown-sender': 'Unknown sender.',
  'server-lost': 'The connection to "tidemark serve" is lost. If it was restarted, open the address that it printed.',
  'port-in-use': ({ port }) => `Port ${port} is in use. Choose another with --port.`,
  'already-running': alreadyRunning,
  stopped: 'Tidemark is closing.',
  'window-crashed': ({ reason }) => `The window stopped (${reason}) and was reopened. Monitoring was not interrupted.`,
  'not-opened': ({ path, detail }) => `${path} could not be opened: ${detail}`,

  'unknown-agent': ({ id }) => `This version of Tidemark does not know the agent "${id}"`,
  'hook-input': ({ lacks }) => `The hook was given no usable ${lacks}`,
  'hook-does-not-run': ({ command, detail }) =>
    `The hook does not run with ${command}: ${detail ?? 'it recorded nothing'}`,
  'not-ours': ({ path }) => `${path} is not Tidemark’s. Move it away, and try again.`,
  'files-missing': ({ path }) => `Tidemark’s files are missing from ${path}.`,
  'not-enabled': ({ path }) => `Tidemark’s plugin is missing from ${path}, or disabled there.`,
  'hooks-off': ({ key, path }) => `"${key}" in ${path} turns Tidemark’s hooks off.`,
  'runtime-gone': ({ path }) => `${path}, which ran its hooks, is gone.`,
  'hooks-silent': 'A session has replied, but no hook ran. Restarting that session may help.',

  'session-unlisted': 'That session is no longer listed.',
  'session-closed': 'The session is not open.',
  'no-project': 'This session has no project.',
  'project-unknown': 'That project is no longer known.',
  'never-on-request': ({ agent }) => `${agent} cannot be compacted from outside.`,
  'out-of-reach': outOfReach,
  headless: ({ agent }) => `${agent} does not compact a headless session on request.`,
  'agent-refused': ({ agent, detail }) => `${agent} refused: ${detail}`,
  'mid-turn': 'The session is in the middle of a turn.',
  'nothing-to-compact': 'There is nothing new to compact.',
  'already-compacting': 'It is being compacted already.',
  'request-expired': 'The request had expired.',
  'request-withdrawn': ({ command }) =>
    `The session did not answer, so the request was withdrawn.${command ? ` Type ${command} in it instead.` : ''}`,
  'outcome-unknown': 'The compaction began, but the session never said how it ended.',
  'not-compacted': ({ cause }) => `It was not compacted. ${explainFailure(cause)}`,

  'handoff-empty': 'The handoff is empty, so the last one stays.',
  'handoff-too-large': 'The handoff is over 1 MB, so the last one stays.',
  'handoff-unknown': ({ name }) => `There is no earlier handoff "${name}".`,
  'handoff-undelivered': ({ keptAs }) =>
    `It replaces a handoff that was never delivered. That one is kept as ${keptAs}.`,
  'handoff-switched-off': 'The next session will not get this handoff: it is switched off in settings.',
  'handoff-does-not-fit': ({ bytes }) =>
    `The next session will not get this handoff: it is too big to be injected, at ${plural(bytes, 'byte')}.`,
  'memory-over-cap': ({ agent, cap }) =>
    `Memory is now too big to be injected: ${agent} cuts it to a preview. Shorten it, or set a budget of at most ${formatExact(cap)}.`,
  'memory-not-tended': ({ project, cause }) =>
    `The memory of ${project} could not be brought up to date. ${explainFailure(cause)}`,
  'pin-empty': 'There is nothing to pin.',
  'pin-too-long': ({ limit }) =>
    `A pin can be at most ${formatExact(limit)} characters. Longer text belongs in a memory file.`,
  'pins-do-not-fit': ({ bytes, budget }) =>
    `Pins would take ${plural(bytes, 'byte')}, which does not fit a budget of ${formatExact(budget)}. Remove a pin first.`,
  'pin-unknown': 'There is no such pin.',

  'note-gone': 'That note is no longer there.',
  'note-cut-short': 'Only its first megabyte is shown and searched.',
  'bad-front-matter': ({ detail }) => `Its front matter is not valid YAML: ${detail}`,
  'notes-unreadable': ({ cause }) => `The notes cannot be read. ${explainFailure(cause)}`,
  'look-in-trash': ({ path }) => `Deleted notes are in ${path}.`,
  'note-name-taken': ({ keptAs }) => `Another note has taken its name. The deleted one is at ${keptAs}.`,
  'transcript-deleted': ({ path }) => `${path} was deleted before it could be captured.`,
  'tool-failed': ({ command, detail }) => `${command} failed: ${detail}`,

  'drafting-off': 'Drafting is switched off.',
  'needs-session-key':
    'It needs its session’s API key, so it is drafted when a session with that key next compacts or ends.',
  'over-daily-limit': ({ limit }) => `It would pass the daily limit of ${formatExact(limit)} tokens.`,
  'not-on-path': ({ command }) => `${command} is not on PATH.`,
  'model-timeout': ({ ms }) => `The model gave no answer within ${formatDuration(ms)}.`,
  'model-error': ({ agent, detail }) => `${agent} said: ${detail}`,
  'model-unusable': ({ command, detail }) => `${command} gave no usable answer: ${detail || 'no output'}`,
  'not-a-note': ({ field }) => `The model’s answer was not a note (bad ${field ?? 'format'}).`,
  'model-declined': 'The model declined to write the note.',

  'no-channel': 'A reminder is due, but this machine has no notifications. Set up Lark in Settings.',
  'channel-unknown': ({ id }) => `There is no channel "${id}".`,
  'not-sent': ({ channel, cause }) => `${CHANNELS[channel]} could not be sent: ${explainFailure(cause)}`,
  'no-notifications': 'this machine has no notifications',
  'notify-send-missing': 'notify-send is not installed (package libnotify-bin)',
  'notification-unanswered': 'no notification service answered',
  'lark-incomplete': ({ missing }) =>
    `Set the ${new Intl.ListFormat('en-GB').format(missing.map((field) => LARK_FIELDS[field]))} in Settings.`,
  'lark-unreachable': ({ host, errno }) =>
    `${host} cannot be reached (${errno ?? 'no answer in time'}). Check the network.`,
  'lark-refused': ({ status, larkCode }) => explainLarkRefusal(status, larkCode),
  'keyring-locked': 'The system keyring did not give up the app secret. Unlock it, or enter the secret again.',
};

export function explainFailure(failure: Failure): string {
  // A stored code may come from a later version.
  const words = WORDS[failure.code] ?? `Something went wrong (${failure.code}).`;
  return typeof words === 'string' ? words : words(failure as never);
}

/** Why a file cannot be read, in a few words and without its path. */
export function whyUnreadable(failure: Failure | undefined): string {
  if (failure?.code === 'system') return SYSTEM_CAUSES[failure.errno];
  if (failure?.code === 'not-utf8') return NOT_UTF8;
  return failure?.code === 'not-a-file' ? NOT_A_FILE : 'it could not be read';
}
