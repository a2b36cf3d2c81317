import { openLog } from '../../core/store/files/log';
import { Dashboard } from '../server/dashboard';
import { systemKeyring } from '../service/channels/lark/secret';
import { nodeNotifier } from '../service/channels/node-notifier';
import type { Host } from '../service/runtime/host';
import { alreadyRunning, runningInstance } from '../service/runtime/instance';
import { Service } from '../service/service';
import type { Command, Invocation } from './command';
import { misuse } from './command';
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
  const host: Host = {
    kind: 'server',
    notifiers: canNotify(env) ? [nodeNotifier({ hasButtons: false })] : [],
    keyring: systemKeyring,
  };
  const signalled = new Promise<true>((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, () => resolve(true));
  });

  process.on('uncaughtExceptionMonitor', openLog(home, 'service').caught);
  const dashboard = new Dashboard();
  let service: Service | undefined;
  try {
    const url = await dashboard.listen(port);
    service = await Service.open({ home, env, clock, outDir, host }, url);
    dashboard.serve(service, outDir);
    void service.start();
    console.log(invocation.flags.json ? JSON.stringify({ url }) : `Tidemark is serving at ${url}`);
    return (await Promise.race(until ? [signalled, until] : [signalled])) === true;
  } finally {
    await service?.stop();
    dashboard.close();
  }
}

export const serve: Command = {
  summary: 'Run without a desktop, with the dashboard in a browser',
  details: 'It prints the dashboard’s address, answers only this machine, and runs until Ctrl-C.',
  flags: { port: { value: 'N', help: 'Listen on this port. 0 takes any that is free' } },
  examples: { 'serve --port 8400': 'Serve on a port that you forward with ssh -L' },
  async run(invocation) {
    const { port } = invocation.flags;
    if (port !== undefined && !(/^\d+$/.test(String(port)) && Number(port) < 65_536))
      throw misuse('--port must be a number up to 65535.');
    await runServer(invocation, { port: port === undefined ? undefined : Number(port) });
    return undefined;
  },
};
