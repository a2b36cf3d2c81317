import { createInterface } from 'node:readline/promises';
import { AGENTS, DEFAULT_AGENT } from '../../core/agents';
import { connect, disconnect } from '../service/agents/connections';
import type { Command, Invocation } from './command';

/** Asks only where someone can answer. */
async function agrees({ flags }: Invocation, question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY || flags.json) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  return /^y(es)?$/i.test((await terminal.question(`${question} [y/N] `).finally(() => terminal.close())).trim());
}

const STATUS_LINE_NOTES = {
  nobody: '"tidemark install --statusline" also adds a gauge to its status line.',
  tidemark: 'Its status line shows Tidemark’s gauge.',
  user: 'Your own status line stays. To add the gauge to it, pipe its input to "tidemark statusline".',
};

export const install: Command = {
  usage: '[--statusline]',
  summary: 'Connect Claude Code',
  options: { statusline: { type: 'boolean' } },
  async run(invocation) {
    const agent = DEFAULT_AGENT;
    const { installer, label } = agent;
    const isFree = installer.statusLineOwner?.(invocation) === 'nobody';
    const addsStatusLine =
      isFree &&
      (invocation.flags.statusline === true || (await agrees(invocation, `Add a gauge to ${label}’s status line?`)));
    connect(agent, invocation, { addsStatusLine });
    const owner = installer.statusLineOwner?.(invocation);
    const lines = [
      `${label} is connected. Installing:`,
      ...installer.changes(invocation).map((change) => `  - ${change}`),
      owner && STATUS_LINE_NOTES[owner],
      '"tidemark uninstall" undoes it.',
    ];
    return { text: lines.filter(Boolean).join('\n') };
  },
};

export const uninstall: Command = {
  summary: 'Disconnect every agent, and keep your data',
  run(invocation) {
    const lines = AGENTS.filter((agent) => disconnect(agent, invocation)).map(
      ({ label }) => `${label} is disconnected.`,
    );
    return {
      text:
        lines.length > 0 ? `${lines.join('\n')}\nYour data is still in ${invocation.home}.` : 'Nothing was connected.',
    };
  },
};
