import type { GaugedSession } from '../sessions/session';

const lastName = (path: string): string => path.replace(/.*[\\/](?=[^\\/])/, '');

/** What tells a session from its neighbours. A worktree that is named after its branch adds nothing but that it is one. */
export function placeLabel({
  project,
  worktree,
  branch,
  fork,
  machine,
  isElsewhere,
  agentLabel,
}: GaugedSession): string {
  const name = worktree && lastName(worktree);
  // Claude Code's `--worktree NAME` makes the branch `worktree-NAME`.
  const own = branch?.replace(/^worktree-/, '');
  const isNamedAlike = name && own && lastName(own) === name;
  const checkout = isNamedAlike ? [`worktree ${own}`] : [name && `worktree ${name}`, branch];
  const host = isElsewhere && `on ${machine ?? 'another machine'}`;
  return [project?.name, ...checkout, fork && 'fork', host, agentLabel].filter(Boolean).join(' · ');
}
