import type { ScriptInstall } from '../../core/agents/common/one-script';
import { isFreshStart } from '../../core/agents/omp/branch';
import { contextTokens } from '../../core/agents/omp/format';
import { sectionBlock } from '../../core/rules/for-model/memory';
import type { StartSource } from '../../core/rules/memory/sections';
import { SECOND } from '../../core/rules/time';
import { asList, asObject, asText, type Json } from '../../core/rules/values';
import { resolveHome } from '../../core/store/files/home';
import { attempt, openLog } from '../../core/store/files/log';
import { readPinsSection } from '../../core/store/memory/files';
import { pinFromCommand } from '../pin-command';
import type { OmpApi, OmpContext } from './api';
import { OmpSession } from './session';
import { pinsOfSubagent } from './subagent';
import { refuseStubs, registerTools } from './tools';
import { carriedWords, withWords } from './words';

/** The installer writes it above the bundle. */
declare const TIDEMARK_INSTALL: ScriptInstall;

/** OMP draws the conversation anew after a compaction, which would wipe a line that came sooner. */
const REDRAW_MS = 500;

const memoryMessage = (content: string): Json => ({ customType: 'tidemark-memory', content, display: false });
const contextMessage = (content: string): Json => ({
  ...memoryMessage(content),
  role: 'custom',
  timestamp: Date.now(),
});

/** A run that goes on after compacting has no prompt to carry its pins, and sending a message would cost a request. */
function pinsMessage(session: OmpSession): Json[] {
  const pins = session.pendingStart === 'compact' && readPinsSection(session.place, session.id).text?.trim();
  if (!pins) return [];
  // They go with each request of the run, and count once for each compaction.
  const key = String(session.rowsBackTo(isFreshStart).row.id);
  return [contextMessage(session.injecting('pins', sectionBlock('pins', pins).trim(), key))];
}

export default function tidemark(api: OmpApi): void {
  if (process.env.TIDEMARK_NOTE_WRITER) return;
  const home = resolveHome(process.env, TIDEMARK_INSTALL.home);
  const host = { ...TIDEMARK_INSTALL, home, log: openLog(home, 'hooks', 'omp') };
  let current: OmpSession | undefined;
  /** Read once, because a change would cost the subagent its prompt cache. */
  let subagentPins: string | undefined;

  /** Nothing that goes wrong here may reach the agent. */
  const quietly = <Result>(work: () => Result): Result | undefined => attempt(host.log, work);
  const on = (event: string, handler: (session: OmpSession, payload: Json) => unknown): void =>
    api.on(event, (payload, context) => {
      const session = current?.id === context.sessionManager.getSessionId() ? current : undefined;
      if (!session) return undefined;
      session.context = context;
      return quietly(() => handler(session, payload));
    });

  function end(session: OmpSession, at?: number): void {
    quietly(() => session.capture('end', undefined, at));
    session.record({ activity: 'ended' }, { measures: true });
  }

  function begin(context: OmpContext, source?: StartSource): void {
    const [previous, at] = [current, Date.now()];
    current = OmpSession.of(host, context);
    if (previous && previous.id !== current?.id) quietly(() => end(previous, at));
    if (!current) return;
    current.pendingStart = source ?? (current.isOnDisk ? 'resume' : 'startup');
    current.record({ activity: 'idle', hasBackgroundTask: false }, { measures: true });
    // It resumes at the end of its file, even if it was left on another branch.
    if (current.isOnDisk) current.restate();
    current.announce();
    if (source !== 'clear' || !previous) return;
    current.succeed(previous, at);
    tellSoon(current);
  }

  api.on('session_start', (_, context) => {
    quietly(() => begin(context));
    subagentPins = current ? undefined : quietly(() => pinsOfSubagent(host, context));
    if (!current) return;
    context.setInterval(() => {
      quietly(() => current?.noticeRoomMade());
      current?.answerRequest().catch(host.log.caught);
    }, SECOND);
  });
  api.on('session_branch', (_, context) => quietly(() => begin(context, 'fork')));
  api.on('session_switch', ({ reason }, context) =>
    quietly(() => begin(context, reason === 'new' ? 'clear' : reason === 'fork' ? 'fork' : 'resume')),
  );
  on('session_tree', (session) => session.restate());
  on('session_shutdown', (session) => {
    quietly(() => session.noticeRoomMade());
    end(session);
  });

  on('before_agent_start', (session) => {
    const content = session.takeMemory();
    return content ? { message: memoryMessage(content) } : undefined;
  });
  on('agent_start', (session) => {
    session.noticeRoomMade();
    session.record({ activity: 'working' });
  });
  on('tool_approval_requested', (session) => session.record({ activity: 'waiting' }));
  on('tool_approval_resolved', (session) => session.record({ activity: 'working' }));
  on('turn_end', (session, { message }) => {
    // The reply may not be on disk yet, and getContextUsage() is only an estimate here.
    const tokens = contextTokens(message);
    if (tokens) session.record({ measurement: { state: 'measured', contextTokens: tokens } });
  });
  on('agent_end', (session, { willContinue }) => {
    const hasBackgroundTask =
      session.context.getAsyncJobSnapshot()?.running.some(({ type }) => type !== 'bash') ?? false;
    quietly(() => session.announce());
    if (!willContinue) session.record({ activity: 'idle', hasBackgroundTask });
    host.log.endRun();
  });

  quietly(() => registerTools(api, host));
  on('tool_call', (session, call) => refuseStubs(call, session.context));

  // OMP has a /pin of its own.
  api.registerCommand('tidemark-pin', {
    description: 'Pin a rule for compactions and subagents. Alone it lists the pins, and --help explains',
    handler: (args, { ui }) =>
      ui.notify(
        current
          ? pinFromCommand({ ...host, cwd: current.context.cwd, sessionId: current.id }, '/tidemark-pin', args)
          : 'This session is not saved.',
        'info',
      ),
  });

  function tellSoon(session: OmpSession): void {
    session.context.setTimeout(() => {
      if (!session.pendingLine || session.isAutoCompacting) return;
      session.context.ui.notify(session.pendingLine, 'info');
      session.pendingLine = undefined;
    }, REDRAW_MS);
  }

  on('auto_compaction_start', (session) => void Object.assign(session, { isAutoCompacting: true }));
  on('auto_compaction_end', (session) => {
    quietly(() => session.noticeRoomMade());
    session.isAutoCompacting = false;
    tellSoon(session);
  });
  on('session.compacting', (session) => ({ context: session.summariserContext() }));
  on('session_compact', (session, { compactionEntry }) => {
    session.pendingStart = 'compact';
    quietly(() => carriedWords(api, session));
    quietly(() => session.capture('compact', asText(asObject(compactionEntry).summary)));
    session.recordCompaction('summary');
    tellSoon(session);
  });
  // They follow its task, or the summary that has taken the task's place.
  api.on('context', ({ messages }) =>
    subagentPins ? { messages: asList(messages).toSpliced(1, 0, contextMessage(subagentPins)) } : undefined,
  );
  on('context', (session, payload) => {
    const given = asList(payload.messages).map(asObject);
    const messages = quietly(() => withWords(api, session, given)) ?? given;
    return { messages: [...messages, ...(quietly(() => pinsMessage(session)) ?? [])] };
  });
}
