import { asText } from '../../rules/values';
import { statIfExists } from '../../store/files/read';
import { rowsForward } from '../../store/files/rows';
import { titlesPath } from './folders';

/** Sessions' titles, which Codex adds to one file for them all. It is read again only when it has changed. */
export class Titles {
  private readonly known = new Map<string, { stamp: string; titles: Map<unknown, string | undefined> }>();

  of(root: string, id: string): string | undefined {
    const stats = statIfExists(titlesPath(root));
    if (!stats?.isFile()) return undefined;
    const stamp = `${stats.size} ${stats.mtimeMs}`;
    if (this.known.get(root)?.stamp !== stamp) {
      const rows = Array.from(rowsForward(titlesPath(root)), ({ row }) => [row.id, asText(row.thread_name)] as const);
      this.known.set(root, { stamp, titles: new Map(rows) });
    }
    return this.known.get(root)?.titles.get(id);
  }
}
