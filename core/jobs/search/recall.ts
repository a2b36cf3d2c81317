import { redactor } from '../../rules/notes/redact';
import { findableIn } from '../../rules/recall/findable';
import type { Piece } from '../../rules/recall/pieces';
import type { Row, RowPlace } from '../../rules/sessions/entry';
import { attempt } from '../../store/files/log';
import { projectOf } from '../../store/projects/identify';
import { folderTest, listSessions, type Searcher, type Stored } from './sessions';

export interface Asker {
  cwd: string;
  agent?: string;
  sessionId?: string;
  path?: string;
}

const rowsOf = (session: Stored): Iterable<Row> =>
  session.storage.newestFirst?.(session) ?? session.storage.read(session).rows();

function findIn(session: Stored, ref: string): { piece: Piece; place: RowPlace } | undefined {
  for (const { entries, place } of rowsOf(session)) {
    const piece = entries.flatMap(findableIn).find((each) => each.ref === ref);
    if (piece) return { piece, place };
  }
  return undefined;
}

function isInherited(own: Stored[], other: Stored): boolean {
  const ids = new Set<string | undefined>();
  for (const session of own) for (const { entries } of rowsOf(session)) ids.add(entries[0]?.rowId);
  ids.delete(undefined);
  for (const { entries } of rowsOf(other)) if (ids.has(entries[0]?.rowId)) return true;
  return false;
}

export function recallFor(given: Searcher, asker: Asker, ref: string): Piece | undefined {
  const sessions = listSessions(given, [asker]);
  const own = sessions.filter(({ id, path }) => id === asker.sessionId || path === asker.path);
  const isHere = folderTest(given.home, projectOf(given.home, asker.cwd).id);
  for (const session of new Set([...own, ...sessions])) {
    const isOwn = own.includes(session);
    const found = attempt(given.log, () =>
      isOwn || isHere(session.storage.overview(session)?.cwd) ? findIn(session, ref) : undefined,
    );
    if (!found) continue;
    const text = isOwn ? found.piece.text : redactor(given.settings['notes.redact_patterns'])(found.piece.text);
    return text === found.piece.text || isInherited(own, session) ? found.piece : { ...found.piece, text };
  }
  return undefined;
}
