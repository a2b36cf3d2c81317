import type { Prelude } from '../../rules/sessions/record';
import { asObject, type Json } from '../../rules/values';
import { rowsBackward } from '../../store/files/rows';
import { blocksOf } from '../common/content';
import { claudeCodeFormat } from './format';

const isStep = ({ type, isSidechain, isMeta, isApiErrorMessage }: Json): boolean =>
  (type === 'user' || type === 'assistant') && !isSidechain && !isMeta && !isApiErrorMessage;

/** The client writes a moment late, so a call may still lack its result. */
const isUnfinished = ({ message }: Json): boolean =>
  ['tool_use', 'tool_result'].some((type) => blocksOf(asObject(message).content, type).length > 0);

function lastBoundary(path: string): number | undefined {
  for (const { row, start } of rowsBackward(path, { marks: ['"compact_boundary"'] }))
    if (claudeCodeFormat.entries(row)[0]?.kind === 'boundary') return start;
  return undefined;
}

/**
 * What led up to the latest compaction. Hooks cannot tell: the client also compacts as a prompt arrives, when a turn
 * is open but no work has begun.
 */
export function preludeIn(path: string): Prelude | undefined {
  const to = lastBoundary(path);
  let isMidTask: boolean | undefined;
  for (const { row } of to ? rowsBackward(path, { to }) : []) {
    if (isStep(row)) isMidTask ??= isUnfinished(row);
    const [entry] = claudeCodeFormat.entries(row);
    if (entry?.kind === 'boundary') break;
    if (entry?.kind === 'reply' && entry.tokens) return { isMidTask: isMidTask ?? false, tokens: entry.tokens };
  }
  return isMidTask === undefined ? undefined : { isMidTask };
}
