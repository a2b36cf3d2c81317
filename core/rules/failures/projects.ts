import type { At, Words } from './words';

export interface ProjectFacts {
  'no-such-folder': At;
  'project-folder-gone': At;
}

export const PROJECT_WORDS: Words<ProjectFacts> = {
  'no-such-folder': ({ path }) => `There is no folder at “${path}”. Give the project’s full path.`,
  'project-folder-gone': ({ path }) =>
    `The project’s folder “${path}” is gone, and its memory is kept there. If it has moved, reattach it on the Memory screen or with "tidemark reattach".`,
};
