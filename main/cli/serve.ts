import type { Output, Reply } from '../../core/rules/api/contract';
import { Failed } from '../../core/rules/failures/failed';
import { openLog } from '../../core/store/files/log';
import { isFromHere } from '../../core/store/files/process';
import { Dashboard } from '../server/dashboard';
import { nodeNotifier } from '../service/channels/node-notifier';
import { systemKeyring } from '../service/channels/secret';
import { askToNotify } from '../service/channels/system/mac-permission';
import type { Host } from '../service/runtime/host';
import { alreadyRunning, runningInstance } from '../service/runtime/instance';
import { Service } from '../service/service';
import { type Command, type Invocation, misuse, type Result } from './command';
import { canNotify } from './display';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs the service and its dashboard until a signal comes or `until` resolves. Returns whether it was a signal. */
export async function runServer(
  invocation: Invocation,
  { port, until }: { port?: number; until?: Promise<unknown> } = {},
): Promise<boolean> {
  const { home, env, clock, outDir } = invocation;
  const running = runningInstance(home);
  if (running) throw alreadyRunning(running);
  const log = openLog(home, 'service');
  const dashboard = new Dashboard(home, log);
  const ownNotifiers = canNotify(env) ? [nodeNotifier({ hasButtons: false })] : [];
  const host: Host = {
    kind: 'server',
    get notifiers() {
      return [...dashboard.browsers.notifiers, ...ownNotifiers];
    },
    keyring: systemKeyring,
    show: (route) => dashboard.browsers.push({ route }),
    url: dashboard.url,
    replaceToken: () => dashboard.replaceToken(),
  };
  const signalled = new Promise<true>((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, () => resolve(true));
  });

  process.on('uncaughtExceptionMonitor', log.caught);
  let service: Service | undefined;
  try {
    await dashboard.listen(port);
    service = await Service.open({ home, env, clock, outDir, host });
    if (invocation.flags['new-token']) dashboard.replaceToken();
    dashboard.serve(service, outDir);
    void service.start();
    if (canNotify(env) && process.stdout.isTTY) void askToNotify(process.platform);
    const url = dashboard.url();
    console.log(invocation.flags.json ? JSON.stringify({ url }) : `Tidemark is serving at ${url}`);
    return (await Promise.race(until ? [signalled, until] : [signalled])) === true;
  } finally {
    await service?.stop();
    dashboard.close();
  }
}

async function replaceTokenAt(address: string): Promise<Result> {
  const body = JSON.stringify({ method: 'dashboard.newToken' });
  const reply = (await (await fetch(`${address}api/call`, { method: 'POST', body })).json()) as Reply;
  if (!reply.isOk) throw new Failed(reply.failure);
  const { url } = reply.value as Output<'dashboard.newToken'>;
  return { text: `The old address no longer works. Tidemark is serving at ${url}`, json: { url } };
}

export const serve: Command = {
  summary: 'Run without a desktop, with the dashboard in a browser',
  details:
    'It prints the dashboard’s address, which stays the same. It answers only this machine, and runs until Ctrl-C.',
  flags: {
    port: { value: 'N', help: 'Listen on this port. 0 takes any that is free' },
    'new-token': { help: 'Replace the token in the address, also that of a server which is running' },
  },
  examples: {
    'serve --port 8400': 'Serve on a port that you forward with ssh -L',
    'serve --new-token': 'Lock out whoever has the old address',
  },
  async run(invocation) {
    const { port } = invocation.flags;
    if (port !== undefined && !(/^\d+$/.test(String(port)) && Number(port) < 65_536))
      throw misuse('--port must be a number up to 65535.');
    const running = runningInstance(invocation.home);
    if (invocation.flags['new-token'] && running?.url && isFromHere(running.pidSpace))
      return replaceTokenAt(running.url);
    await runServer(invocation, { port: port === undefined ? undefined : Number(port) });
    return undefined;
  },
};
