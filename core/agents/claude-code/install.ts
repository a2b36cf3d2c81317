import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as v from 'valibot';
import { causeOf, type Environment } from '../../rules/values';
import { copyChanged, writeIfChanged } from '../../store/files/copy';
import { expandPath, pathIn } from '../../store/files/home';
import { statIfExists } from '../../store/files/read';
import { shellQuote } from '../../store/files/shell';
import { readSidecar } from '../../store/sessions/sidecar';
import type { Installer, Runtime, Surroundings } from '../common/agent';
import { configDirs, marketplaceDir, pluginDir } from './folders';
import { hookFiles } from './manifest';
import { listPlugin } from './plugin-lists';
import { registry } from './registry';
import {
  planRegistration,
  registrationFault,
  SettingsUndo,
  settingsPath,
  statusLineOwner,
  unregister,
} from './settings-file';

const Undo = v.fallback(v.record(v.string(), SettingsUndo), {});

const eventHook = (home: string): string => join(pluginDir(home), 'hooks', 'event.cjs');
const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** A tray app lacks the shell's CLAUDE_CONFIG_DIR, so folders that were connected earlier count too. */
const everyConfigDir = (where: Surroundings, undo: object): string[] => [
  ...new Set([...Object.keys(undo), ...configDirs(where)]),
];

/** Runs a hook the way the client will, in a scratch home. */
function selfTest(home: string, [command, ...args]: Runtime, env: Environment): void {
  const scratch = mkdtempSync(join(tmpdir(), 'tidemark-self-test-'));
  try {
    const run = spawnSync(command, [...args, eventHook(home)], {
      env: { ...env, TIDEMARK_HOME: scratch },
      input: JSON.stringify({ session_id: 'self-test', hook_event_name: 'UserPromptSubmit' }),
      encoding: 'utf8',
      timeout: 15_000,
      windowsHide: true,
    });
    if (readSidecar(pathIn(scratch, 'sidecar')).has('self-test')) return;
    const cause = run.error ? causeOf(run.error) : run.stderr.trim().slice(0, 300) || 'it recorded nothing';
    throw new Error(`The hook does not run with ${command}: ${cause}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export const installer: Installer = {
  changes: (where) => [
    `Copies Tidemark’s plugin to ${marketplaceDir(where.home)}`,
    ...configDirs(where).map(
      (folder) => `Backs up ${settingsPath(folder)} and enables the plugin there and in Claude Code’s plugin lists`,
    ),
  ],

  copyFiles({ home }, { outDir, runtime }) {
    const written = { 'install.json': { home, runtime }, ...hookFiles(runtime, home) };
    copyChanged(
      join(outDir, 'plugin'),
      pluginDir(home),
      [...Object.keys(written), '.claude-plugin/types'].map((path) => join(path)),
    );
    for (const [path, value] of Object.entries(written)) writeIfChanged(join(pluginDir(home), path), asJson(value));
    writeIfChanged(
      join(marketplaceDir(home), '.claude-plugin', 'marketplace.json'),
      asJson({ name: 'tidemark', owner: { name: 'Tidemark' }, plugins: [{ name: 'tidemark', source: './tidemark' }] }),
    );
  },

  register(where, { runtime, addsStatusLine }, stored) {
    const { home } = where;
    // Unlike a hook, a status line is a shell command.
    const words = [...runtime, join(pluginDir(home), 'hooks', 'statusline.cjs'), 'statusline', home];
    const wanted = { home, addsStatusLine, statusLineCommand: words.map(shellQuote).join(' ') };
    const undo = v.parse(Undo, stored);
    const plans = everyConfigDir(where, undo).map(
      (folder) => [folder, planRegistration(folder, wanted, undo[folder])] as const,
    );
    selfTest(home, runtime, where.env);
    for (const [folder] of plans) listPlugin(folder, home);
    return Object.fromEntries(plans.map(([folder, apply]) => [folder, apply()]));
  },

  unregister(where, stored) {
    const undo = v.parse(Undo, stored);
    const folders = everyConfigDir(where, undo);
    for (const folder of folders) unregister(folder, undo[folder]);
    // A running client may still call its hooks, and would show an error for each missing file.
    const isInUse = folders.some((folder) => registry.read(join(folder, 'projects')).length > 0);
    if (!isInUse) rmSync(marketplaceDir(where.home), { recursive: true, force: true });
  },

  statusLineOwner: (where) => configDirs(where).map(statusLineOwner)[0] ?? 'nobody',

  fault(where, stored) {
    if (!statIfExists(eventHook(where.home))) return `The plugin’s files are missing from ${pluginDir(where.home)}.`;
    const listed = where.settings['claude_code.config_dirs'].map((folder) => expandPath(folder, where.env));
    const connected = [...Object.keys(v.parse(Undo, stored)), ...listed];
    return connected.map(registrationFault).find(Boolean);
  },
};
