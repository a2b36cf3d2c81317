// The plugin module. It runs inside Claude Code, without Node, and sends no requests.
import { CLAUDE_CODE } from '../../core/agents/claude-code/profile';
import { causeOf, Failed } from '../../core/rules/failures/failed';
import type { Failure } from '../../core/rules/failures/failure';
import { newPinsNotice } from '../../core/rules/for-model/pins';
import { answerRequest, type LiveFiles, serialize } from '../../core/rules/live/protocol';
import { openMarkPath, SESSIONS_FOLDER, sessionPath } from '../../core/rules/sessions/folder';
import type { Report } from '../../core/rules/sessions/report';
import { HOUR, MINUTE, SECOND } from '../../core/rules/time';
import { asList, asText, type Json, parseObject } from '../../core/rules/values';
import type { Engine, On } from './module-api';

const session: {
  home?: string;
  isHeadless?: boolean;
  lastRejection?: Failure;
  isInTurn?: boolean;
  reportedId?: string;
} = {};

/** What the installer left. A plugin that is loaded straight from the build has none. */
async function readInstall($: Engine): Promise<Json> {
  return parseObject(await $.fs.read(`${$.plugin.root}/install.json`).catch(() => '')) ?? {};
}

async function findHome($: Engine): Promise<string> {
  const user = (await $.env.get('HOME')) ?? (await $.env.get('USERPROFILE'));
  const home = (await $.env.get('TIDEMARK_HOME')) || asText((await readInstall($)).home) || '~/.tidemark';
  return home.replace(/^~(?=$|[\\/])/, () => user ?? '');
}

function filesOf($: Engine): LiveFiles {
  const beside = (path: string): string => `${path}.0-${crypto.randomUUID().slice(0, 8)}.tmp`;
  return {
    async take(path) {
      if (!(await $.fs.exists(path))) return undefined;
      const mine = beside(path);
      await $.fs.rename(path, mine);
      const text = await $.fs.read(mine);
      await $.fs.remove(mine);
      return text;
    },
    async put(path, text) {
      const temporary = beside(path);
      await $.fs.write(temporary, text);
      await $.fs.rename(temporary, path);
    },
  };
}

async function report($: Engine): Promise<void> {
  const id = await $.session.id();
  // A command hook makes the folder, so that it is private. This API would not.
  if (!session.home || !(await $.fs.exists(`${session.home}/${SESSIONS_FOLDER}`))) return;
  session.reportedId = id;
  const { context, cost, promptCache } = await $.session.usage({ breakdown: 'summary' });
  const { breakdown } = context;
  const figures: Report = {
    failure: session.isHeadless ? { code: 'headless', agent: CLAUDE_CODE.label } : session.lastRejection,
    window: context.window,
    autoCompactTokens: breakdown?.autoCompactThreshold,
    isAutoCompactOff: breakdown?.isAutoCompactEnabled === false,
    breakdown: breakdown?.categories
      .filter(({ kind }) => kind === 'used')
      .map(({ name, tokens }) => ({ name, tokens })),
    costUsd: cost?.usd,
    cacheExpiresAt: promptCache?.expiresAt,
    cacheTtlMs: promptCache?.ttl === '1h' ? HOUR : 5 * MINUTE,
  };
  await filesOf($).put(sessionPath(session.home, id, 'report.json'), serialize(figures));
  if (!session.isHeadless) await $.fs.write(openMarkPath(session.home, id), '');
}

async function compact($: Engine): Promise<void> {
  const { skip } = await $.session.compact({}).catch((error) => ({ skip: causeOf(error) }));
  const failure: Failure | undefined = skip
    ? { code: 'agent-refused', agent: CLAUDE_CODE.label, detail: skip }
    : undefined;
  if (failure && !session.isInTurn) {
    session.lastRejection = failure;
    // It may have been a passing fault, and an idle session has no next turn to clear it. The next poll reports again.
    $.clock.after(MINUTE, () => Object.assign(session, { lastRejection: undefined, reportedId: undefined }));
  }
  await report($);
  if (failure) throw new Failed(failure);
}

/** While idle, this is two calls a second that touch no network. */
async function poll($: Engine): Promise<void> {
  const id = await $.session.id();
  if (id !== session.reportedId) await report($);
  const { home } = session;
  if (!home) return;
  await answerRequest((file) => sessionPath(home, id, file), filesOf($), {
    now: () => $.clock.now(),
    isBusy: () => session.isInTurn === true,
    compact: () => compact($),
  });
}

/** The command hook does the work, because pins need Node. Asked from here, it leaves the prompt box clean. */
async function pin($: Engine, args: string): Promise<string | undefined> {
  const runtime = asList((await readInstall($)).runtime ?? ['node']).map(String);
  const call = {
    session_id: await $.session.id(),
    cwd: await $.session.root(),
    command_name: 'tidemark:pin',
    command_args: args,
  };
  const command = [...runtime, `${$.plugin.root}/hooks/slash-command.cjs`, 'UserPromptExpansion', session.home ?? ''];
  return asText(parseObject((await $.process.run(command, { stdin: JSON.stringify(call) })).stdout)?.reason);
}

// There is nowhere to log from here, and the app notices a missing report.
const ignore = (): undefined => undefined;

// The client reads this file's source, and loads it only if `register` and whatever takes `$` are function declarations.
export function register(on: On): void {
  on('session.start', async ($, event, next) => {
    const isFirst = session.home === undefined;
    session.home = await findHome($);
    session.isHeadless = !event.isInteractive;
    if (isFirst && event.isInteractive) $.clock.every(SECOND, () => void poll($).catch(ignore));
    return next(event);
  });

  on('turn.start', (_, event, next) => {
    if (!event.agentId) Object.assign(session, { isInTurn: true, lastRejection: undefined });
    return next(event);
  });

  on('turn.complete', ($, event, next) => {
    if (!event.agentId) {
      session.isInTurn = false;
      $.session.waitUntil(report($).catch(ignore));
    }
    return next(event);
  });

  on('session.compact', async ($, event, next) => {
    const result = await next(event);
    $.clock.after(SECOND, () => void report($).catch(ignore));
    return result;
  });

  on('command.run', async ($, event, next) => {
    const text = event.command === 'tidemark:pin' && (await pin($, event.args).catch(ignore));
    return text ? { text, isTextDisplayOnly: true } : next(event);
  });

  on('prompt.submit', async ($, event, next) => {
    // A slash command may never reach the model.
    if (!session.home || event.text.startsWith('/')) return next(event);
    const pins = await filesOf($)
      .take(sessionPath(session.home, await $.session.id(), 'new-pins.md'))
      .catch(ignore);
    return next(pins ? { ...event, context: [...(event.context ?? []), newPinsNotice(pins)] } : event);
  });
}
