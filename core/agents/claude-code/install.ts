import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as v from 'valibot';
import type { Edit } from '../../rules/agents/profile';
import { Failed } from '../../rules/failures/failed';
import type { Environment } from '../../rules/values';
import type { Runtime } from '../../store/connections/connection';
import { copyChanged, writeIfChanged } from '../../store/files/copy';
import type { Surroundings } from '../../store/files/home';
import { expandPath, pathIn } from '../../store/files/home';
import { readText, statIfExists } from '../../store/files/read';
import { shellQuote } from '../../store/files/shell';
import { readSidecar } from '../../store/sessions/sidecar';
import type { Installer } from '../common/agent';
import { configDirs, marketplaceDir, pluginDir } from './folders';
import { hookFiles, REMEMBER_SKILL, withRememberHook } from './manifest';
import { listPlugin } from './plugin-lists';
import { registry } from './registry';
import {
  checkRegistration,
  planRegistration,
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
    const detail = run.error?.message ?? (run.stderr.trim().slice(0, 300) || undefined);
    throw new Failed({ code: 'hook-does-not-run', command, detail });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export const installer: Installer = {
  edits: (where) => [
    { kind: 'copies-plugin', path: marketplaceDir(where.home) },
    ...configDirs(where).map((folder): Edit => ({ kind: 'enables-plugin', path: settingsPath(folder) })),
  ],

  copyFiles({ home }, { outDir, runtime }) {
    const built = join(outDir, 'plugin');
    const written = {
      'install.json': asJson({ home, runtime }),
      ...Object.fromEntries(Object.entries(hookFiles(runtime, home)).map(([path, value]) => [path, asJson(value)])),
      [REMEMBER_SKILL]: withRememberHook(readText(join(built, REMEMBER_SKILL)) ?? '', runtime, home),
    };
    copyChanged(
      built,
      pluginDir(home),
      [...Object.keys(written), '.claude-plugin/types'].map((path) => join(path)),
    );
    for (const [path, text] of Object.entries(written)) writeIfChanged(join(pluginDir(home), path), text);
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

  check(where, stored) {
    if (!statIfExists(eventHook(where.home))) return { code: 'files-missing', path: pluginDir(where.home) };
    const listed = where.settings['claude_code.config_dirs'].map((folder) => expandPath(folder, where.env));
    const connected = [...Object.keys(v.parse(Undo, stored)), ...listed];
    return connected.map(checkRegistration).find(Boolean);
  },
};
