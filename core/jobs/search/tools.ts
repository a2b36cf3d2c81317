// Answers the agent's tools, for the script that a module runs and for the MCP server.
import { causeOf } from '../../rules/failures/failed';
import { NOT_A_REF, recalledPage, refusal, unknownRef } from '../../rules/for-model/recall';
import type { ToolAnswer } from '../../rules/for-model/tools';
import { parseRef } from '../../rules/recall/findable';
import { asObject, asText, type Json } from '../../rules/values';
import { type Asker, recallFor } from './recall';
import type { Searcher } from './sessions';

function recall(given: Searcher, asker: Asker, input: Json): ToolAnswer {
  const ref = parseRef(String(input.ref));
  if (!ref) return NOT_A_REF;
  const piece = recallFor(given, asker, ref);
  return piece ? recalledPage(piece, Number(input.page ?? 1)) : unknownRef(ref);
}

/** Takes a `ToolRequest` as it came, and never throws. */
export async function answerTool(given: Searcher, request: Json): Promise<ToolAnswer> {
  const cwd = asText(request.cwd);
  if (!cwd) return refusal('Tidemark was not told which folder the session is in.');
  const asker = {
    cwd,
    agent: asText(request.agent),
    sessionId: asText(request.session_id),
    path: asText(request.transcript_path),
  };
  try {
    if (request.tool === 'recall') return recall(given, asker, asObject(request.input));
    return refusal('Tidemark has no such tool.');
  } catch (error) {
    given.log.caught(error);
    return refusal(causeOf(error));
  }
}
