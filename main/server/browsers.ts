import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { NoticePush } from '../../core/rules/api/notices';
import { Failed } from '../../core/rules/failures/failed';
import { SECOND } from '../../core/rules/time';
import { asObject } from '../../core/rules/values';
import { signature } from '../service/channels/channel';
import type { Notice, Notifier } from '../service/runtime/host';

const PATIENCE = 10 * SECOND;
const MOST_KEPT = 20;

type Send = (push: NoticePush) => void;

/** The browsers that have asked for notifications. One counts as shown only when a page says so: a tunnel may be dead. */
export class Browsers {
  private readonly pages = new Set<Send>();
  private readonly notices = new Map<string, Notice>();
  private readonly answers = new EventEmitter();

  get notifiers(): Notifier[] {
    return this.pages.size > 0 ? [(notice) => this.notify(notice)] : [];
  }

  /** Gives the function that removes it. */
  add(page: Send): () => void {
    this.pages.add(page);
    return () => this.pages.delete(page);
  }

  readonly push: Send = (push) => {
    for (const send of this.pages) send(push);
  };

  hear(report: unknown): void {
    const { id, event } = asObject(report);
    const notice = this.notices.get(String(id));
    if (!notice) return;
    if (event === 'shown' || (event === 'failed' && this.pages.size < 2)) this.answers.emit(String(id), event);
    if (event === 'closed' || event === 'clicked') notice.onClose?.();
    if (event === 'clicked') notice.onClick();
  }

  private async notify(notice: Notice): Promise<void> {
    const { title, body, isSilent, withdrawal } = notice;
    if (withdrawal?.aborted) return;
    const id = randomUUID();
    this.notices.set(id, notice);
    for (const old of [...this.notices.keys()].slice(0, -MOST_KEPT)) this.notices.delete(old);
    withdrawal?.addEventListener('abort', () => this.push({ withdraw: id }));
    this.push({ show: id, title, body: `${body}\n${signature()}`, isSilent });
    const [answer] = await once(this.answers, id, { signal: AbortSignal.timeout(PATIENCE) }).catch(() => []);
    if (answer === 'shown') return;
    this.push({ withdraw: id });
    throw new Failed({ code: 'browser-unanswered' });
  }
}
