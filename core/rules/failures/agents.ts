import type { At, Nothing, Words } from './words';

export interface AgentFacts {
  'unknown-agent': { id: string };
  'hook-input': { lacks: string };
  'hook-does-not-run': { command: string; detail?: string };
  'not-ours': At;
  'files-missing': At;
  'not-enabled': At;
  'hooks-off': At & { key: string };
  'runtime-gone': At;
  'hooks-silent': Nothing;
}

export const AGENT_WORDS: Words<AgentFacts> = {
  'unknown-agent': ({ id }) => `This version of Tidemark does not know the agent "${id}"`,
  'hook-input': ({ lacks }) => `The hook was given no usable ${lacks}`,
  'hook-does-not-run': ({ command, detail }) =>
    `The hook does not run with ${command}: ${detail ?? 'it recorded nothing'}`,
  'not-ours': ({ path }) => `${path} is not Tidemark’s. Move it away, and try again.`,
  'files-missing': ({ path }) => `Tidemark’s files are missing from ${path}.`,
  'not-enabled': ({ path }) => `Tidemark’s plugin is missing from ${path}, or disabled there.`,
  'hooks-off': ({ key, path }) => `"${key}" in ${path} turns Tidemark’s hooks off.`,
  'runtime-gone': ({ path }) => `${path}, which ran its hooks, is gone.`,
  'hooks-silent': 'A session has replied, but no hook ran. Restarting that session may help.',
};
