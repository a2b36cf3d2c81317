import { join } from 'node:path';
import { projectOf } from '../core/store/projects/identify';
import { registerProject } from '../core/store/projects/projects';

/** Makes a project known, with no session. */
export function addProject(box, name) {
  box.write(join(box.user, name, 'README'), '');
  const project = projectOf(box.home, join(box.user, name));
  registerProject(box.home, project);
  return project.id;
}

/** What the Memory screen can do to one project. */
export function memoryScreen(call, projectId) {
  const ask = (method, input = {}) => call(`memory.${method}`, { projectId, ...input });
  const read = async (file) => (await ask('read', { file })).text;
  return {
    ask,
    read,
    view: () => ask('view', { source: 'startup' }),
    save: async (file, text) => ask('save', { file, text, revision: (await ask('read', { file })).revision }),
    /** Their texts, newest first. */
    earlier: async (file) =>
      Promise.all(
        (await ask('earlier', { file })).map(async ({ name }) => (await ask('readEarlier', { file, name })).text),
      ),
  };
}

/** A note as a capture writes it. */
export const captured = (title, body = '') =>
  `---\ntype: note\nrepo: shop-api\nsession: s\n---\n\n# ${title}\n\n${body}\n`;

export const fatesOf = ({ groups }) => Object.fromEntries(groups.map(({ fate, names }) => [fate, names]));
