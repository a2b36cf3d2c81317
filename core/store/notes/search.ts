import { setImmediate as nextTurn } from 'node:timers/promises';
import { Failed } from '../../rules/failures/failed';
import { oneLine } from '../../rules/format';
import type { Note } from '../../rules/notes/note';
import { listLibrary, type NoteFile, newestFirst, readNote } from './library';

const FILES_PER_TURN = 50;

interface Loaded {
  note: Note;
  size: number;
  body: string;
  /** Lower case, for matching. */
  heading: string;
  text: string;
}

const CHINESE_OR_JAPANESE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u;

const fold = (text: string): string => text.normalize('NFKC').toLowerCase();

/** Text without spaces is split into its words, so that 数据库迁移 finds 数据库的迁移. */
function wordsOf(query: string): string[] {
  return fold(query)
    .split(/\s+/)
    .flatMap((chunk) => {
      if (!CHINESE_OR_JAPANESE.test(chunk)) return chunk || [];
      const segments = [...new Intl.Segmenter('zh', { granularity: 'word' }).segment(chunk)];
      return segments.filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
    });
}

function excerptOf({ note, body }: Loaded, word = ''): string {
  // A record quotes the user, whose stars are not emphasis.
  const prose = body.replace(note.type === 'record' ? /^#+ .*$|^[>-] /gm : /^#+ .*$|^[>-] |[*`]/gm, '');
  const start = Math.max(0, prose.toLowerCase().indexOf(word) - 30);
  return (start > 0 ? '…' : '') + oneLine(prose.slice(start), 140);
}

/** Every note in memory. Scanning a few megabytes of text is quicker than building an index, and needs no tokenizer. */
export class NoteShelf {
  private loaded = new Map<string, Loaded>();

  constructor(
    readonly dir: string,
    private readonly list: (dir: string) => NoteFile[] = listLibrary,
  ) {}

  /** Reads what is new or changed, letting other work run as it goes. */
  async refresh(): Promise<void> {
    const files = this.list(this.dir).sort(newestFirst);
    const next = new Map<string, Loaded>();
    let read = 0;
    for (const file of files) {
      const known = this.loaded.get(file.id);
      if (known?.note.modifiedAt === file.modifiedAt && known.size === file.size) {
        next.set(file.id, known);
        continue;
      }
      const { note, body } = readNote(file);
      const heading = fold([note.title, ...note.tags].join(' '));
      next.set(file.id, { note, size: file.size, body, heading, text: `${heading}\n${fold(body)}` });
      if (++read % FILES_PER_TURN === 0) await nextTurn();
    }
    this.loaded = next;
  }

  get(id: string): { note: Note; body: string } {
    const found = this.loaded.get(id);
    if (!found) throw new Failed({ code: 'note-gone' });
    return { note: found.note, body: found.body };
  }

  forget(id: string): void {
    this.loaded.delete(id);
  }

  /** Notes that have every word. Those with more of them in the title come first, then the newest. */
  search(
    query: string,
    isWanted: (note: Note) => boolean,
    limit = Number.POSITIVE_INFINITY,
  ): { total: number; notes: (Note & { excerpt: string })[] } {
    const words = wordsOf(query);
    const found = [...this.loaded.values()]
      .filter(({ note, text }) => isWanted(note) && words.every((word) => text.includes(word)))
      .map((entry) => ({ entry, score: words.filter((word) => entry.heading.includes(word)).length }))
      .sort((a, b) => b.score - a.score);
    return {
      total: found.length,
      notes: found.slice(0, limit).map(({ entry }) => ({ ...entry.note, excerpt: excerptOf(entry, words[0]) })),
    };
  }
}
