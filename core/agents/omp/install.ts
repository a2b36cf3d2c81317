import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failed } from '../../rules/failures/failed';
import { asText } from '../../rules/values';
import type { Surroundings } from '../../store/files/home';
import { readText, statIfExists } from '../../store/files/read';
import type { Installation, Installer } from '../common/agent';
import { copyHelpers, helperPath } from '../common/helpers';
import { agentDirs } from './folders';
import { OMP } from './profile';

const HEADER = '// Installed by Tidemark, which keeps it up to date. "tidemark uninstall" removes it.';

/** What the installer tells the extension. OMP's own runtime may be a compiled program that cannot run scripts. */
export interface OmpInstall {
  home: string;
  worker: string[];
  tools: string[];
}

const isOurs = (path: string): boolean => readText(path)?.startsWith(HEADER) ?? false;

/** One path, as 0.1.0 stored it, or several. */
const installedPaths = (undo: unknown): string[] => [undo].flat().flatMap((path) => asText(path) ?? []);

/** A tray app lacks the shell's variables, so what was connected earlier stands for the default profile. */
function extensionPaths({ env }: Surroundings, undo?: unknown): string[] {
  const [usual, ...profiles] = agentDirs(env).map((folder) => join(folder, 'extensions', 'tidemark.js'));
  const [first = usual, ...others] = installedPaths(undo);
  const notDeleted = others.filter((path) => statIfExists(dirname(dirname(path))));
  return [...new Set([first ?? [], notDeleted, profiles].flat())];
}

function extension(home: string, { outDir, runtime }: Installation): string {
  const command = (helper: 'worker' | 'tools'): string[] => [...runtime, helperPath(home, OMP.id, helper)];
  const install: OmpInstall = { home, worker: command('worker'), tools: command('tools') };
  const bundle = readFileSync(join(outDir, 'omp', 'extension.js'), 'utf8');
  return `${HEADER}\nconst TIDEMARK_INSTALL = ${JSON.stringify(install)};\n${bundle}`;
}

export const installer: Installer = {
  edits: (where) => extensionPaths(where).map((path) => ({ kind: 'adds-extension', path })),

  copyFiles: ({ home }, { outDir }) => copyHelpers(home, OMP.id, outDir, ['worker', 'tools']),

  register(where, installation, undo, changes) {
    const paths = extensionPaths(where, undo);
    for (const path of paths) {
      if (statIfExists(path) && !isOurs(path)) throw new Failed({ code: 'not-ours', path });
      changes.put(path, extension(where.home, installation));
    }
    return paths.length === 1 ? paths[0] : paths;
  },

  revise({ home }, installation, undo, changes) {
    for (const path of installedPaths(undo).filter(isOurs)) changes.put(path, extension(home, installation));
    return undo;
  },

  unregister(where, undo, changes) {
    for (const path of extensionPaths(where, undo).filter(isOurs)) changes.put(path, undefined);
  },

  check(where, undo, silent = []) {
    const missing = extensionPaths(where, undo).find((path) => !statIfExists(path));
    if (missing) return { code: 'files-missing', path: dirname(missing) };
    return silent.length > 0 ? { code: 'hooks-silent' } : undefined;
  },
};
