import { lstatSync } from 'node:fs';
import * as v from 'valibot';
import type { Changes } from '../../store/files/changes';
import type { Surroundings } from '../../store/files/home';
import type { Installation, Installer } from '../common/agent';
import { commandHooks } from '../common/helpers';
import { amend, Restorable, readSource, restore } from '../common/user-file';
import { parseConfig, serverIn, whyNotRun, withServer } from './config-file';
import { codexHome, configPath, hooksPath } from './folders';
import { hasAll, ourSlots, withHooks, withoutHooks } from './hooks-file';
import { CODEX } from './profile';

const scripts = commandHooks(CODEX.id);

const Undo = v.partial(v.object({ root: v.string(), runtime: v.string(), hooks: Restorable, config: Restorable }));
type Undo = v.InferOutput<typeof Undo>;

/** A tray app lacks the shell's variables, so the folder that was connected stands. */
function undoOf({ env }: Surroundings, stored: unknown): Undo & { root: string } {
  const undo = v.is(Undo, stored) ? stored : {};
  return { ...undo, root: undo.root ?? codexHome(env) };
}

function addHooks(home: string, path: string, { runtime }: Installation, changes: Changes, undo?: Restorable) {
  const original = readSource(path);
  const text = withHooks(path, original ?? '', (event) => scripts.commandFor(home, runtime, event));
  const hadOurs = ourSlots(path, original ?? '').length > 0;
  return amend(home, { path, original, text, hadOurs, backupName: 'codex-hooks.json' }, changes, undo);
}

function addServer(home: string, path: string, { runtime }: Installation, changes: Changes, undo?: Restorable) {
  const original = readSource(path);
  const text = withServer(path, original ?? '', scripts.server(home, runtime));
  const hadOurs = serverIn(parseConfig(path, original ?? '')) !== undefined;
  return amend(home, { path, original, text, hadOurs, backupName: 'codex-config.toml' }, changes, undo);
}

function register(where: Surroundings, installation: Installation, stored: unknown, changes: Changes): Undo {
  const { root, hooks, config } = undoOf(where, stored);
  return {
    root,
    runtime: installation.runtime.join(' '),
    hooks: addHooks(where.home, hooksPath(root), installation, changes, hooks),
    config: addServer(where.home, configPath(root), installation, changes, config),
  };
}

const SAYS_NOTHING = /^\s*(\{\s*"hooks":\s*\{\s*\}\s*\}\s*)?$/;

/** A file that has nothing of Tidemark's need not even parse. */
function takeBack(path: string, changes: Changes, undo: Restorable | undefined, cut: (text: string) => string): void {
  if (restore(path, changes, undo)) return;
  const text = readSource(path);
  const rest = text && /agents[\\/]+codex[\\/]+(hook|mcp)\.cjs/.test(text) ? cut(text) : text;
  // A connection that was killed has no record of having made the file.
  const wasAllOurs = rest !== text && SAYS_NOTHING.test(rest ?? '') && !undo?.backup && lstatSync(path).isFile();
  changes.put(path, wasAllOurs ? undefined : rest);
}

export const installer: Installer = {
  edits: ({ env }) => [
    { kind: 'adds-hooks', path: hooksPath(codexHome(env)) },
    { kind: 'adds-tools', path: configPath(codexHome(env)) },
  ],

  copyFiles: ({ home }, { outDir }) => scripts.copy(home, outDir),

  register,

  // A changed entry costs the user another review, so only one that could no longer run is changed.
  revise: (where, installation, undo, changes) =>
    undoOf(where, undo).runtime === installation.runtime.join(' ')
      ? undo
      : register(where, installation, undo, changes),

  unregister(where, stored, changes) {
    const { root, hooks, config } = undoOf(where, stored);
    takeBack(hooksPath(root), changes, hooks, (text) => withoutHooks(hooksPath(root), text));
    takeBack(configPath(root), changes, config, (text) => withServer(configPath(root), text, undefined));
  },

  check(where, stored) {
    const { root } = undoOf(where, stored);
    const [hooks, config] = [hooksPath(root), configPath(root)];
    const slots = ourSlots(hooks, readSource(hooks) ?? '');
    if (!hasAll(slots)) return { code: 'hooks-missing', path: hooks };
    return scripts.check(where.home) ?? whyNotRun(config, parseConfig(config, readSource(config) ?? ''), slots);
  },
};
