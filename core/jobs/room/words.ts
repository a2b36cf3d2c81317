// Reads a session's user messages once. What is stored says where each is, and holds none of their text.
import type { Cursor, SessionRef, SessionStorage } from '../../agents/common/storage';
import { serialize } from '../../rules/live/protocol';
import { type Piece, piecesOf } from '../../rules/recall/pieces';
import type { RowPlace } from '../../rules/sessions/entry';
import { sessionPath } from '../../rules/sessions/folder';
import { carry, type Room, withoutHeld } from '../../rules/words/carry';
import { Said, type SaidState, type Word } from '../../rules/words/said';
import { attempt, type Log } from '../../store/files/log';
import { peekState } from '../../store/files/state';
import { writeAtomic } from '../../store/files/write';
import { logInjection } from '../../store/sessions/log';

/** Raise it when readers change their mind about whose words are whose: the sessions are then read again. */
const READER = 2;
/** A trim copies no more turns than these, and the shortest message takes this much of a budget. */
const [FEWEST_TURNS, BYTES_PER_TURN] = [2100, 8];

interface Ledger extends SaidState {
  reader: number;
  turns: number;
  cursor: Cursor;
}

/**
 * The user's messages on the branch in use, oldest first: at least as many as `bytes` could carry, and the number of
 * those before them. `lastRow` is where the agent says that the branch ends.
 */
export function readWords(
  { home, log }: { home: string; log: Log },
  storage: SessionStorage,
  session: SessionRef,
  { bytes, lastRow }: { bytes: number; lastRow?: string },
): { words: Word[]; earlier: number } {
  const turns = Math.max(FEWEST_TURNS, Math.ceil(bytes / BYTES_PER_TURN));
  const path = sessionPath(home, session.id, 'words.json');
  const stored = attempt(log, () => peekState(path)) as Ledger | undefined;
  const ledger = stored?.reader === READER && stored.turns >= turns ? stored : undefined;
  const reading = storage.read(session, ledger?.cursor);
  const said = new Said(reading.isRestart ? undefined : ledger, { keepsText: false });
  for (const row of reading.rows()) said.add(row);

  const next: Ledger = { reader: READER, turns, cursor: reading.cursor, ...said.latest(turns) };
  // On a full disk the words are still carried, and the next reading is only slower.
  attempt(log, () => writeAtomic(path, serialize(next)));

  // Only the latest can fit, so a text is read when it is asked for.
  const rows = new Map<RowPlace, Piece[]>();
  const piecesAt = (place: RowPlace): Piece[] => {
    const pieces = rows.get(place) ?? storage.entriesAt(session, place).flatMap(piecesOf);
    rows.set(place, pieces);
    return pieces;
  };
  const words = said.current(lastRow).map(({ ref, place }) => ({
    ref,
    get text() {
      return place === undefined ? undefined : piecesAt(place).find((piece) => piece.ref === ref)?.text;
    },
  }));
  return { words, earlier: said.forgotten };
}

interface Carrying extends Room {
  /** Of the messages that the context still holds. */
  heldRefs: readonly string[];
  lastRow?: string;
}

/** The text that gives a session its user's messages again after a summary. It is logged as injected. */
export function carryWords(
  host: { home: string; log: Log },
  storage: SessionStorage,
  session: SessionRef,
  { heldRefs, lastRow, ...room }: Carrying,
): string {
  if (room.bytes === 0) return '';
  const { words, earlier } = readWords(host, storage, session, { bytes: room.bytes, lastRow });
  const text = carry(withoutHeld(words, heldRefs), room, earlier);
  // On a full disk they are still carried.
  attempt(host.log, () => logInjection(host.home, session.id, 'words', text));
  return text;
}
