import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failed } from '../../rules/failures/failed';
import { asText } from '../../rules/values';
import { writeIfChanged } from '../../store/files/copy';
import type { Surroundings } from '../../store/files/home';
import { pathIn } from '../../store/files/home';
import { readText, statIfExists } from '../../store/files/read';
import { removeFile } from '../../store/files/write';
import type { Installation, Installer } from '../common/agent';
import { builtWorker } from '../common/agent';
import { agentDir } from './folders';

const HEADER = '// Installed by Tidemark, which keeps it up to date. "tidemark uninstall" removes it.';

/** What the installer tells the extension. OMP's own runtime may be a compiled program that cannot run scripts. */
export interface OmpInstall {
  home: string;
  worker: string[];
}

const extensionPath = ({ env }: Surroundings): string => join(agentDir(env), 'extensions', 'tidemark.js');
const workerPath = (home: string): string => pathIn(home, 'agents', 'omp', 'worker.cjs');
const isOurs = (path: string): boolean => readText(path)?.startsWith(HEADER) ?? false;

function writeExtension(path: string, home: string, { outDir, runtime }: Installation): void {
  const install: OmpInstall = { home, worker: [...runtime, workerPath(home)] };
  const bundle = readFileSync(join(outDir, 'omp', 'extension.js'), 'utf8');
  writeIfChanged(path, `${HEADER}\nconst TIDEMARK_INSTALL = ${JSON.stringify(install)};\n${bundle}`);
}

export const installer: Installer = {
  edits: (where) => [{ kind: 'adds-extension', path: extensionPath(where) }],

  copyFiles(where, installation, undo) {
    writeIfChanged(workerPath(where.home), readFileSync(builtWorker(installation.outDir)));
    const installed = asText(undo);
    if (installed && isOurs(installed)) writeExtension(installed, where.home, installation);
  },

  register(where, installation, undo) {
    const path = asText(undo) ?? extensionPath(where);
    if (statIfExists(path) && !isOurs(path)) throw new Failed({ code: 'not-ours', path });
    writeExtension(path, where.home, installation);
    return path;
  },

  unregister(where, undo) {
    const path = asText(undo) ?? extensionPath(where);
    if (isOurs(path)) removeFile(path);
  },

  check: (_, undo) => (statIfExists(String(undo)) ? undefined : { code: 'files-missing', path: String(undo) }),
};
