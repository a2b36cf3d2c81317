import type { Because, Nothing, Words } from './words';

export interface SessionFacts {
  'session-unlisted': Nothing;
  'session-closed': Nothing;
  'no-project': Nothing;
  'project-unknown': Nothing;
  'never-on-request': { agent: string };
  'out-of-reach': { agent?: string; sinceVersion?: string; reloadCommand?: string };
  headless: { agent: string };
  'agent-refused': { agent: string; detail: string };
  'mid-turn': Nothing;
  'nothing-to-compact': Nothing;
  'already-compacting': Nothing;
  'request-expired': Nothing;
  'request-withdrawn': { command?: string };
  'outcome-unknown': Nothing;
  'not-compacted': Because;
}

function outOfReach({ agent, sinceVersion, reloadCommand }: SessionFacts['out-of-reach']): string {
  const version = sinceVersion ? `${agent} ${sinceVersion} or later, and ` : '';
  const reload = reloadCommand ? `${reloadCommand} or ` : '';
  return `Tidemark cannot reach into this session.${agent ? ` That takes ${version}${reload}a restart after connecting.` : ''}`;
}

export const SESSION_WORDS: Words<SessionFacts> = {
  'session-unlisted': 'That session is no longer listed.',
  'session-closed': 'The session is not open.',
  'no-project': 'This session has no project.',
  'project-unknown': 'That project is no longer known.',
  'never-on-request': ({ agent }) => `${agent} cannot be compacted from outside.`,
  'out-of-reach': outOfReach,
  headless: ({ agent }) => `${agent} does not compact a headless session on request.`,
  'agent-refused': ({ agent, detail }) => `${agent} refused: ${detail}`,
  'mid-turn': 'The session is in the middle of a turn.',
  'nothing-to-compact': 'There is nothing new to compact.',
  'already-compacting': 'It is being compacted already.',
  'request-expired': 'The request had expired.',
  'request-withdrawn': ({ command }) =>
    `The session did not answer, so the request was withdrawn.${command ? ` Type ${command} in it instead.` : ''}`,
  'outcome-unknown': 'The compaction began, but the session never said how it ended.',
  'not-compacted': ({ cause }, explain) => `It was not compacted. ${explain(cause)}`,
};
