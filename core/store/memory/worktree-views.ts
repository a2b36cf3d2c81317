import type { WorktreeView } from '../../rules/memory/view';
import type { Place } from '../projects/projects';
import { branchOf, worktreesOf } from '../projects/worktrees';
import { deliveriesOf } from './deliveries';
import { earlierNames } from './earlier';
import { locator } from './files';
import { labelOf, readHandoffs } from './handoffs';

/** The main folder, the linked worktrees, and then the removed ones that have left a handoff. */
export function viewWorktrees(place: Place): WorktreeView[] {
  const { root } = place.project;
  const [folders, handoffs] = [worktreesOf(root), readHandoffs(place)];
  // Git does not know where one that was moved by hand has gone.
  if (place.worktreeName && place.worktree) folders.set(place.worktreeName, place.worktree);
  return [undefined, ...new Set([...folders.keys(), ...locator(place).worktrees()])].map((name) => {
    const handoff = handoffs.find(({ worktree }) => worktree === name);
    return {
      name,
      folder: name ? folders.get(name) : root,
      branch: branchOf(root, name),
      handoff: handoff && {
        ...labelOf(handoff),
        bytes: handoff.section.bytes,
        shown: deliveriesOf(place, handoff).shown,
      },
      earlierCount: earlierNames({ ...place, worktreeName: name }, 'handoff').length,
    };
  });
}
