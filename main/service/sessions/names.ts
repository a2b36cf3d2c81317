import { type Redact, redactor, safeName } from '../../../core/rules/notes/redact';
import type { Session } from '../../../core/rules/sessions/session';
import type { Settings } from '../../../core/rules/settings/schema';

const OPENING_LENGTH = 80;
const MAX_REMEMBERED = 2000;

/** Sessions' titles and first prompts pass through here, on their way to every screen, message and command. */
export class Names {
  private patterns = '';
  private redact: Redact = redactor([]);
  /** The list is read at every change, and its names seldom do. */
  private readonly remembered = new Map<string, string>();

  safe(session: Session, settings: Settings): Session {
    const patterns = settings['notes.redact_patterns'];
    if (patterns.join('\n') !== this.patterns || this.remembered.size > MAX_REMEMBERED) {
      this.patterns = patterns.join('\n');
      this.redact = redactor(patterns);
      this.remembered.clear();
    }
    return { ...session, title: this.name(session.title), opening: this.name(session.opening, OPENING_LENGTH) };
  }

  private name(raw: string | undefined, maxLength?: number): string | undefined {
    if (!raw) return undefined;
    const key = `${maxLength} ${raw}`;
    const name = this.remembered.get(key) ?? safeName(raw, this.redact, maxLength);
    this.remembered.set(key, name);
    return name;
  }
}
