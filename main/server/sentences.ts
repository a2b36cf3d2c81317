// Programs that call over HTTP get sentences beside the facts, under the names that 0.1.0 gave them.

import type { Output, Query, Reply } from '../../core/rules/api/contract';
import type { Snapshot } from '../../core/rules/api/snapshot';
import { explainFailure, whyUnreadable } from '../../core/rules/failures/explain';
import type { Failure } from '../../core/rules/failures/failure';
import { explainEdit } from '../../core/rules/wording/agents';
import { explainLargest } from '../../core/rules/wording/history';
import { wordsForOne } from '../../core/rules/wording/reminders';

const sentence = (failure: Failure | undefined): string | undefined => failure && explainFailure(failure);

const withFault = <Part extends { failure?: Failure }>(part: Part): object => ({
  ...part,
  fault: sentence(part.failure),
});
const withCause = (part: object): object => ({ ...part, cause: sentence((part as { failure?: Failure }).failure) });

export const wordedSnapshot = (snapshot: Snapshot): object => ({
  ...snapshot,
  sessions: snapshot.sessions.map(({ report, compacting, ...session }) => ({
    ...session,
    report: report && { ...report, refusal: sentence(report.failure) },
    compacting: compacting && withCause(compacting),
  })),
  agents: snapshot.agents.map((agent) => ({
    ...withFault(agent),
    changes: agent.edits.map((edit) => explainEdit(edit, agent.label)),
  })),
  reminders: snapshot.reminders.map((reminder) => ({ ...reminder, ...wordsForOne(reminder) })),
  problems: snapshot.problems.map((problem) => ({ ...problem, message: sentence(problem.failure) })),
});

const WORDED: { [Name in Query]?: (output: Output<Name>) => object } = {
  snapshot: wordedSnapshot,
  'history.read': (history) => ({
    ...history,
    points: history.points.map((point) => ({ ...point, cause: point.largest && explainLargest(point.largest) })),
    // 0.1.0 guessed at what a summary had lost.
    receipts: history.receipts.map((receipt) => ({ ...receipt, missing: [], more: [] })),
  }),
  'notes.list': (list) => ({ ...list, notes: list.notes.map(withFault) }),
  'notes.read': (read) => ({ ...read, note: withFault(read.note) }),
  'capture.queue': (queue) => ({ ...queue, jobs: queue.jobs.map(withCause) }),
  'memory.view': (view) => {
    const sections = view.plan.sections.map((section) => ({
      ...section,
      fault: section.failure && whyUnreadable(section.failure),
    }));
    return { ...view, plan: { ...view.plan, sections } };
  },
};

export function wordedReply(method: unknown, reply: Reply): object {
  if (!reply.isOk) return { ...reply, error: sentence(reply.failure) };
  return { ...reply, value: WORDED[method as Query]?.(reply.value as never) ?? reply.value };
}
