import type { Agent } from '../../../core/agents/common/agent';
import { commandLine } from '../../../core/rules/command-line';
import { isOpen, type Session } from '../../../core/rules/sessions/session';
import type { Surroundings } from '../../../core/store/files/home';

/** A session whose worktree has been removed goes on in its project's own folder. */
export function resumeCommandOf(session: Session, agent: Agent, where: Surroundings): string | undefined {
  const { id, transcriptPath: path, folder, project } = session;
  if (isOpen(session) || !path || !agent.resume) return undefined;
  const isMoved = session.isFolderGone === true && !session.isElsewhere;
  const program = agent.resume({ id, path }, { ...where, isMoved });
  return commandLine({ ...program, folder: isMoved ? project?.root : folder }, process.platform);
}
