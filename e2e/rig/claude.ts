// The real Claude Code client, with a throwaway home, an empty environment and a mock API.
import { execFile, execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { program } from './programs';

export function claudeClient(box, api) {
  const binary = join(box.bin, 'claude');
  symlinkSync(program('claude', 'node_modules', '.bin', 'claude'), binary);
  Object.assign(box.env, {
    ANTHROPIC_API_KEY: 'dummy-key',
    ANTHROPIC_BASE_URL: api.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    TERM: 'xterm-256color',
    SHELL: '/bin/bash',
  });
  const options = { env: box.env, cwd: box.project, encoding: 'utf8' };
  execFileSync('git', ['init', '--quiet', '--initial-branch=main'], options);
  // The answers to the first-run questions.
  box.write(join(box.claudeDir, '.claude.json'), {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ['dummy-key'], rejected: [] },
    projects: { [box.project]: { hasTrustDialogAccepted: true } },
  });

  const tmux = (...args) =>
    execFileSync('tmux', ['-u', '-S', join(box.root, 'tmux'), ...args], { ...options, stdio: 'pipe' });
  const isRunning = () => {
    try {
      tmux('has-session');
      return true;
    } catch {
      return false;
    }
  };
  const client = {
    useOlderClient() {
      rmSync(binary);
      symlinkSync(program('claude-older', 'node_modules', '.bin', 'claude'), binary);
    },
    isRunning,
    screen: () => tmux('capture-pane', '-p'),
    sees: (text) => expect.poll(client.screen, { timeout: 40_000, intervals: [100] }).toContain(text),
    type: (text) => tmux('send-keys', '-l', '--', text),
    press: (key) => tmux('send-keys', key),
    pid: () => Number(tmux('display-message', '-p', '#{pane_pid}')),

    async start(...flags) {
      // The default permission mode needs a server-side check that the mock does not offer.
      tmux('new-session', '-d', '-x', '160', '-y', '60', binary, '--permission-mode', 'manual', ...flags);
      await client.sees('❯');
      await sleep(1000);
    },
    async send(text) {
      client.type(text);
      await sleep(400);
      client.press('Enter');
    },
    /** Sends a prompt and waits until its turn is over. */
    async turn(text) {
      const before = api.ofKind('text').length;
      await client.send(text);
      await expect.poll(() => api.ofKind('text').length, { intervals: [100] }).toBeGreaterThan(before);
      await client.sees(
        `Mock reply ${String(api.requests.lastIndexOf(api.ofKind('text').at(-1)) + 1).padStart(4, '0')}`,
      );
      await sleep(600);
    },
    async compact() {
      const before = api.ofKind('compact').length;
      await client.send('/compact');
      await expect.poll(() => api.ofKind('compact').length, { intervals: [100] }).toBeGreaterThan(before);
      await client.sees('Compacted');
      await sleep(800);
    },
    /** Goes back to before the last prompt, and empties the box that it is put back in. */
    async rewind() {
      await client.send('/rewind');
      await client.sees('(current)');
      await client.choose('Up', 'Enter');
      await client.sees('Restore conversation');
      await client.choose('Enter');
      await expect.poll(client.screen, { intervals: [100] }).not.toContain('Restore conversation');
      await client.choose('C-u');
    },
    /** A dialog ignores keys that come the moment it opens. */
    async choose(...keys) {
      for (const key of keys) {
        await sleep(500);
        client.press(key);
      }
    },
    async exit() {
      await client.send('/exit');
      await expect.poll(isRunning, { intervals: [100] }).toBe(false);
    },
    /** One headless run. */
    async ask(prompt, ...flags) {
      const run = promisify(execFile)(binary, ['-p', prompt, ...flags], options);
      run.child.stdin.end();
      return (await run).stdout;
    },
    async close() {
      if (!isRunning()) return;
      tmux('kill-server');
      // Its last hook still writes to the home that is about to be removed.
      await sleep(1000);
    },
  };
  return client;
}
