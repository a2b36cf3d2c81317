// The plugin module. It runs inside Claude Code, without Node, and sends no requests.
import { isProvisional } from '../../core/agents/claude-code/limits';
import { CLAUDE_CODE } from '../../core/agents/claude-code/profile';
import { causeOf, Failed } from '../../core/rules/failures/failed';
import type { Failure } from '../../core/rules/failures/failure';
import { newPinsNotice } from '../../core/rules/for-model/pins';
import { answerRequest, type LiveFiles, serialize } from '../../core/rules/live/protocol';
import { openMarkPath, SESSIONS_FOLDER, sessionPath } from '../../core/rules/sessions/folder';
import { type Report, withoutInternals } from '../../core/rules/sessions/report';
import { HOUR, MINUTE, SECOND } from '../../core/rules/time';
import { asList, asText, type Json, parseObject } from '../../core/rules/values';
import type { Engine, On } from './module-api';

/** The programs in which a person uses the client without its terminal, by their entry point. */
const HOSTS: Record<string, string> = { 'claude-vscode': 'VS Code', 'claude-desktop': 'the desktop app' };

const session: {
  home?: string;
  /** Why it never compacts on request. */
  refusal?: Failure;
  lastRejection?: Failure;
  isInTurn?: boolean;
  /** That of the last turn, to which the prompt cache belongs. */
  lastModel?: string;
  /** The session and the model of the last report. Unset, the next poll reports again. */
  reported?: string;
  /** The size that the hooks have heard of. */
  tokens: number | null;
} = { tokens: null };

const isHeadless = (): boolean => session.refusal?.code === 'headless';

async function refusalOf($: Engine): Promise<Failure> {
  const host = HOSTS[(await $.env.get('CLAUDE_CODE_ENTRYPOINT')) ?? ''];
  return host ? { code: 'embedded', agent: CLAUDE_CODE.label, host } : { code: 'headless', agent: CLAUDE_CODE.label };
}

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

/** For work that needs Node. Returns what the hook printed. */
async function runCommandHook($: Engine, script: string, event: string, fields: Json): Promise<string> {
  const runtime = asList((await readInstall($)).runtime ?? ['node']).map(String);
  const command = [...runtime, `${$.plugin.root}/hooks/${script}.cjs`, event, session.home ?? ''];
  const stdin = JSON.stringify({ session_id: await $.session.id(), ...fields });
  return (await $.process.run(command, { stdin })).stdout;
}

async function size($: Engine): Promise<number | null> {
  return (await $.session.usage()).context.tokens || null;
}

async function restate($: Engine, tokens: number | null): Promise<void> {
  session.tokens = tokens;
  await runCommandHook($, 'event', 'Restate', { hook_event_name: 'Restate', tokens, at: await $.clock.now() });
}

async function report($: Engine): Promise<void> {
  const [id, model] = [await $.session.id(), await $.session.model()];
  // A command hook makes the folder, so that it is private. This API would not.
  if (!session.home || !(await $.fs.exists(`${session.home}/${SESSIONS_FOLDER}`))) return;
  session.reported = `${id} ${model}`;
  const { context, cost, promptCache } = await $.session.usage({ breakdown: 'summary' });
  const { breakdown } = context;
  const isSettled = session.lastModel === model || !isProvisional(breakdown?.autocompactSource, context.tokens);
  const figures: Report = {
    failure: session.refusal ?? session.lastRejection,
    window: context.window,
    autoCompactTokens: isSettled ? breakdown?.autoCompactThreshold : undefined,
    isAutoCompactOff: breakdown?.isAutoCompactEnabled === false,
    breakdown: breakdown?.categories
      .filter(({ kind }) => kind === 'used')
      .map(({ name, tokens }) => ({ name, tokens })),
    costUsd: cost?.usd,
    // The client goes on calling it warm after a change of model.
    cacheExpiresAt: (session.lastModel ?? model) === model ? promptCache?.expiresAt : undefined,
    cacheTtlMs: promptCache?.ttl === '1h' ? HOUR : 5 * MINUTE,
  };
  await filesOf($).put(sessionPath(session.home, id, 'report.json'), serialize(figures));
  if (!isHeadless()) await $.fs.write(openMarkPath(session.home, id), '');
}

async function endTurn($: Engine): Promise<void> {
  try {
    Object.assign(session, { tokens: await size($), lastModel: await $.session.model() });
  } finally {
    session.isInTurn = false;
  }
}

async function compact($: Engine): Promise<void> {
  const { skip } = await $.session.compact({}).catch((error) => ({ skip: causeOf(error) }));
  const detail = withoutInternals(skip);
  if (/^Compaction cancell?ed/.test(detail)) throw new Failed({ code: 'compaction-cancelled' });
  const failure: Failure | undefined = detail ? { code: 'agent-refused', agent: CLAUDE_CODE.label, detail } : undefined;
  if (failure && !session.isInTurn) {
    session.lastRejection = failure;
    // It may have been a passing fault, and an idle session has no next turn to clear it. The next poll reports again.
    $.clock.after(MINUTE, () => Object.assign(session, { lastRejection: undefined, reported: undefined }));
  }
  await report($);
  if (failure) throw new Failed(failure);
}

/** While idle, this is four calls a second that touch no network. */
async function poll($: Engine): Promise<void> {
  const id = await $.session.id();
  const tokens = await size($);
  // No hook tells of a rewind, and a resume may bring one back.
  const hasMoved = !session.isInTurn && tokens !== session.tokens;
  if (hasMoved) await restate($, tokens).catch(ignore);
  if (hasMoved || `${id} ${await $.session.model()}` !== session.reported) await report($);
  const { home } = session;
  if (!home) return;
  await answerRequest((file) => sessionPath(home, id, file), filesOf($), {
    now: () => $.clock.now(),
    isBusy: () => session.isInTurn === true,
    size: () => size($),
    restate: (actual) => restate($, actual),
    compact: () => compact($),
  });
}

/** The command hook does the work, because pins need Node. Asked from here, it leaves the prompt box clean. */
async function pin($: Engine, args: string): Promise<string | undefined> {
  const call = { cwd: await $.session.root(), command_name: 'tidemark:pin', command_args: args };
  return asText(parseObject(await runCommandHook($, 'slash-command', 'UserPromptExpansion', call))?.reason);
}

// There is nowhere to log from here, and the app notices a missing report.
const ignore = (): undefined => undefined;

// The client reads this file's source, and loads it only if `register` and whatever takes `$` are function declarations.
export function register(on: On): void {
  on('session.start', async ($, event, next) => {
    const isFirst = session.home === undefined;
    session.home = await findHome($);
    session.refusal = event.isInteractive ? undefined : await refusalOf($);
    if (isFirst && !isHeadless()) $.clock.every(SECOND, () => void poll($).catch(ignore));
    return next(event);
  });

  on('turn.start', (_, event, next) => {
    if (!event.agentId) Object.assign(session, { isInTurn: true, lastRejection: undefined });
    return next(event);
  });

  on('turn.complete', async ($, event, next) => {
    if (!event.agentId) {
      await endTurn($).catch(ignore);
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
    if (text) return { text, isTextDisplayOnly: true };
    // It may have moved the auto-compact point.
    return next(event).finally(() => Object.assign(session, { reported: undefined }));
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
