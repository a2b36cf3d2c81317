import { AGENTS } from '../../core/agents';
import type { AgentStatus } from '../../core/rules/api/snapshot';
import { explainFailure } from '../../core/rules/failures/explain';
import { causeOf } from '../../core/rules/failures/failed';
import { formatAgo, plural } from '../../core/rules/format';
import { isOpen } from '../../core/rules/sessions/session';
import { DAY } from '../../core/rules/time';
import { explainReason } from '../../core/rules/wording/memory';
import { withLock } from '../../core/store/files/lock';
import { lastError, logPath } from '../../core/store/files/log';
import { memoryDir } from '../../core/store/memory/files';
import { previewStart } from '../../core/store/memory/start';
import { agentStatus } from '../service/agents/status';
import { runningInstance } from '../service/runtime/instance';
import { type Command, currentPlace, type Invocation, table } from './command';
import { captureSummary } from './notes';
import { projectDoubts } from './reattach';
import { readSessions } from './sessions';

interface Check {
  name: string;
  result: 'ok' | 'note' | 'fail';
  detail: string;
}

const check = (name: string, result: Check['result'], detail: string): Check => ({ name, result, detail });

function checkHome(home: string): Check {
  try {
    return withLock(home, 'doctor', () => check('Home', 'ok', home));
  } catch (error) {
    return check('Home', 'fail', `Cannot be written to. ${causeOf(error)}`);
  }
}

function checkAgent(agent: AgentStatus, isAnyConnected: boolean, now: number): Check {
  const { label, isConnected, failure, lastHookAt } = agent;
  if (!isConnected)
    return check(label, isAnyConnected ? 'note' : 'fail', 'Not connected. See "tidemark install --help".');
  if (failure) return check(label, 'fail', `${explainFailure(failure)} "tidemark install" repairs the connection.`);
  return check(
    label,
    'ok',
    lastHookAt ? `Connected; the last hook ran ${formatAgo(lastHookAt, now)}` : 'Connected; no hook has run lately',
  );
}

function checkHooks({ home, clock }: Invocation): Check {
  const failure = lastError(home, 'hooks');
  if (!failure || clock() - failure.at > DAY) return check('Hooks', 'ok', 'No errors in the last day');
  return check(
    'Hooks',
    'note',
    `${explainFailure(failure.cause)} (${formatAgo(failure.at, clock())}; see ${logPath(home, 'hooks')})`,
  );
}

function checkMemory(invocation: Invocation): Check[] {
  const place = currentPlace(invocation);
  const cap = plural(place.settings['thresholds.memory_inject_max_bytes'], 'byte');
  const faults = previewStart(place, 'startup').sections.flatMap((section) => {
    const { path, bytes, reason } = section;
    if (reason === 'unreadable') return `${path} is ${explainReason(section)}.`;
    if (reason !== 'too-large') return [];
    return `${path} has ${plural(bytes, 'byte')}, over the cap of ${cap}. Move some of it to another file, or raise thresholds.memory_inject_max_bytes.`;
  });
  return faults.length > 0
    ? faults.map((fault) => check('Memory', 'fail', fault))
    : [check('Memory', 'ok', memoryDir(place))];
}

function checkService(home: string): Check {
  const instance = runningInstance(home);
  if (!instance) return check('Service', 'note', 'Not running, so no reminders are sent. Run "tidemark".');
  return check(
    'Service',
    'ok',
    `Running as ${instance.kind === 'server' ? 'a server' : 'the desktop app'} (process ${instance.pid})`,
  );
}

export const doctor: Command = {
  summary: 'Check the installation, and say what to fix',
  async run(invocation) {
    const { home, problems, clock } = invocation;
    const sessions = await readSessions(invocation);
    const agents = AGENTS.map((agent) => agentStatus(agent, invocation, sessions, clock()));
    const isAnyConnected = agents.some((agent) => agent.isConnected);
    const checks = [
      checkHome(home),
      ...agents.map((agent) => checkAgent(agent, isAnyConnected, clock())),
      checkHooks(invocation),
      checkService(home),
      ...checkMemory(invocation),
      ...projectDoubts(invocation).map((doubt) => check('Projects', 'note', doubt)),
      check('Notes', 'ok', captureSummary(invocation)),
      check('Sessions', 'ok', `${plural(sessions.length, 'recent session')}, ${sessions.filter(isOpen).length} open`),
      ...problems.list().map(({ failure }) => check('Files', 'fail', explainFailure(failure))),
    ];
    return {
      text: table(checks.map(({ name, result, detail }) => [result, name, detail])),
      json: { checks },
      hasFailed: checks.some(({ result }) => result === 'fail'),
    };
  },
};
