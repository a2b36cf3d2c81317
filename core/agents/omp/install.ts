import { dirname, join } from 'node:path';
import { statIfExists } from '../../store/files/read';
import { scriptInstaller } from '../common/one-script';
import { agentDirs } from './folders';
import { OMP } from './profile';

export const installer = scriptInstaller({
  agentId: OMP.id,
  kind: 'adds-extension',
  bundle: 'extension.js',
  // What was connected first stands for the default profile.
  pathsFor({ env }, installed) {
    const [usual, ...profiles] = agentDirs(env).map((folder) => join(folder, 'extensions', 'tidemark.js'));
    const [first = usual, ...others] = installed;
    const notDeleted = others.filter((path) => statIfExists(dirname(dirname(path))));
    return [...new Set([first ?? [], notDeleted, profiles].flat())];
  },
});
