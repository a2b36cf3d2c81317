import type { At, Words } from './words';

export interface ProjectFacts {
  'no-such-folder': At;
}

export const PROJECT_WORDS: Words<ProjectFacts> = {
  'no-such-folder': ({ path }) => `There is no folder at “${path}”. Give the project’s full path.`,
};
