// The real OMP, with a throwaway home, an empty environment and a loopback mock of an OpenAI-style API.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { expect } from '@playwright/test';
import { program } from './programs';

const textOf = ({ content }) =>
  typeof content === 'string' ? content : (content ?? []).map(({ text }) => text).join('\n');

function kindOf(system) {
  if (system.includes('engineering notebook')) return 'writer';
  return system.startsWith('Summarize') ? 'compact' : 'text';
}

/** `[[ctx=N]]` in a prompt sets the size that its reply reports. */
async function startModel() {
  const model = { requests: [], write: (_input) => ({ insights: [], notes: [] }) };
  const server = createServer(async (request, response) => {
    const [system, ...rest] = (await json(request)).messages.map(textOf);
    const [kind, text] = [kindOf(system), rest.join('\n')];
    const id = model.requests.push({ kind, text });
    // OMP's loop detector rejects a reply that repeats.
    const content =
      kind === 'writer' ? `\`\`\`json\n${JSON.stringify(model.write(text))}\n\`\`\`` : `Mock ${kind} number ${id}.`;
    const prompt_tokens = Number(/\[\[ctx=(\d+)]]/.exec(text.split(/Mock text number/).at(-1))?.[1] ?? 2000);
    const usage = {
      prompt_tokens,
      completion_tokens: 5,
      total_tokens: prompt_tokens + 5,
      prompt_tokens_details: { cached_tokens: 1000 },
    };
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', content } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] },
      { choices: [], usage },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(
      `${chunks.map((chunk) => `data: ${JSON.stringify({ id: `c${id}`, ...chunk })}\n\n`).join('')}data: [DONE]\n\n`,
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const ofKind = (kind) => model.requests.filter((request) => request.kind === kind).map(({ text }) => text);
  return Object.assign(model, { server, ofKind });
}

export async function ompClient(box) {
  const model = await startModel();
  const folder = join(box.user, '.omp', 'agent');
  // JSON is YAML too.
  const m1 = { id: 'm1', name: 'm1', input: ['text'], contextWindow: 200_000, maxTokens: 8000 };
  const baseUrl = `http://127.0.0.1:${model.server.address().port}/v1`;
  box.write(join(folder, 'models.yml'), {
    providers: { mock: { baseUrl, api: 'openai-completions', auth: 'none', models: [m1] } },
  });
  box.write(join(folder, 'config.yml'), {
    startup: { checkUpdate: false, setupWizard: false },
    marketplace: { autoUpdate: 'off' },
    dev: { autoqa: false },
    power: { sleepPrevention: 'off' },
    compaction: { keepRecentTokens: 20 },
    // Otherwise it probes local ports and a remote catalogue.
    disabledProviders: readFileSync(new URL('omp-providers.txt', import.meta.url), 'utf8')
      .trim()
      .split('\n'),
  });
  Object.assign(box.env, { AWS_EC2_METADATA_DISABLED: 'true', DO_NOT_TRACK: '1' });
  const [bun, cli] = ['@oven/bun-linux-x64/bin/bun', '@oh-my-pi/pi-coding-agent/dist/cli.js'].map((path) =>
    program('omp/node_modules', path),
  );
  const binary = box.write(join(box.bin, 'omp'), `#!/bin/sh\nexec "${bun}" --no-install "${cli}" "$@"\n`);
  chmodSync(binary, 0o755);

  let child = { exitCode: 0 };
  let events = [];
  const sees = (wanted) =>
    expect.poll(() => events, { timeout: 25_000, intervals: [50] }).toContainEqual(expect.objectContaining(wanted));
  const send = (command, wanted = { type: 'response', command: command.type, success: true }) => {
    events = [];
    child.stdin.write(`${JSON.stringify(command)}\n`);
    return sees(wanted);
  };
  const client = {
    model,
    send,
    start(...flags) {
      const isolated = ['--no-tools', '--no-lsp', '--no-skills', '--no-rules', '--no-title'];
      events = [];
      child = spawn(binary, ['--mode', 'rpc', '--model', 'mock/m1', ...isolated, ...flags], {
        env: box.env,
        cwd: box.project,
      });
      createInterface(child.stdout).on('line', (line) => events.push(JSON.parse(line)));
      return sees({ type: 'ready' });
    },
    async turn(message) {
      await send({ type: 'prompt', message }, { type: 'agent_end' });
      await expect.poll(() => box.json('status').sessions[0].activity).not.toBe('working');
    },
    async exit() {
      if (child.exitCode !== null) return;
      child.stdin.end();
      await once(child, 'exit');
    },
    close: () => client.exit().then(() => model.server.close().closeAllConnections()),
  };
  return client;
}
