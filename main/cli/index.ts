import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { AGENTS } from '../../core/agents';
import { explainFailure } from '../../core/rules/failures/explain';
import { causeOf, stackOf } from '../../core/rules/failures/failed';
import { errorCode } from '../../core/rules/values';
import { resolveHome } from '../../core/store/files/home';
import { openLog } from '../../core/store/files/log';
import { readSettings } from '../../core/store/settings/save';
import { version } from '../../package.json';
import { Problems } from '../service/runtime/problems';
import { type Command, misuse, type Result, table } from './command';
import { compact } from './compact';
import { demo } from './demo';
import { doctor } from './doctor';
import { install } from './install';
import { measure } from './measure';
import { memory, remember } from './memory';
import { notes } from './notes';
import { open } from './open';
import { pin } from './pin';
import { reattach } from './reattach';
import { receipts } from './receipts';
import { mcp, recall, search } from './search';
import { serve } from './serve';
import { status } from './status';
import { statusline } from './statusline';
import { trim } from './trim';
import { uninstall } from './uninstall';

const COMMANDS: Record<string, Command> = {
  open,
  status,
  measure,
  compact,
  trim,
  receipts,
  pin,
  memory,
  remember,
  notes,
  search,
  recall,
  mcp,
  reattach,
  install,
  uninstall,
  doctor,
  serve,
  statusline,
  demo,
};

const usageOf = (name: string, { usage }: Command): string => `tidemark ${name} ${usage ?? ''}`.trim();

const HELP = `Tidemark shows how full your coding-agent sessions are.

${table(Object.entries(COMMANDS).map(([name, command]) => [`  ${usageOf(name, command)}`, command.summary]))}

With no command it opens the app. Add --json for output that programs can read.`;

async function run([name = 'open', ...args]: string[], problems: Problems): Promise<Result | undefined> {
  if (['help', '--help', '-h'].includes(name)) return { text: HELP };
  if (['--version', '-v'].includes(name)) return { text: version };
  const command = Object.hasOwn(COMMANDS, name.toLowerCase()) ? COMMANDS[name.toLowerCase()] : undefined;
  if (!command) throw misuse(`There is no command "${name}". "tidemark --help" lists them.`);

  const { values: flags, positionals: words } = parseArgs({
    args,
    options: { json: { type: 'boolean' }, help: { type: 'boolean', short: 'h' }, ...command.options },
    allowPositionals: command.takesWords,
  });
  if (flags.help) return { text: `${usageOf(name, command)}\n${command.summary}` };

  const { env } = process;
  const home = resolveHome(env);
  const { values: settings, warnings } = readSettings(home, env);
  warnings.forEach(problems.report);
  const outDir = dirname(__dirname);
  const result = await command.run({
    words,
    flags,
    home,
    env,
    settings,
    outDir,
    agents: AGENTS,
    problems,
    clock: Date.now,
  });
  return result && flags.json
    ? { ...result, text: JSON.stringify(result.json ?? { message: result.text }, null, 2) }
    : result;
}

run(process.argv.slice(2), new Problems((failure) => console.error(`WARNING: ${explainFailure(failure)}`))).then(
  (result) => {
    if (result) console.log(result.text);
    if (result?.hasFailed) process.exitCode = 1;
    // A server that has stopped must not wait for a retry or a download that is under way.
    if (!result) process.exit();
  },
  (error) => {
    const isMistyped = errorCode(error)?.startsWith('ERR_PARSE_ARGS');
    if (stackOf(error) && !isMistyped) openLog(resolveHome(process.env), 'service').caught(error);
    console.error(`tidemark: ${causeOf(error)}`);
    process.exitCode = 1;
  },
);
