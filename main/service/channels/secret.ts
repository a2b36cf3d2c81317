import type { SecretPlace } from '../../../core/rules/api/snapshot';
import { Failed } from '../../../core/rules/failures/failed';
import { SECOND } from '../../../core/rules/time';
import { asText } from '../../../core/rules/values';
import { pathIn } from '../../../core/store/files/home';
import { statIfExists } from '../../../core/store/files/read';
import { peekState, writeState } from '../../../core/store/files/state';
import { removeFile } from '../../../core/store/files/write';
import type { Context } from '../runtime/context';
import type { Keyring } from '../runtime/host';

/** By their files in the home. ntfy's own NTFY_TOKEN is not read, because it may be for another server. */
export const SECRETS = {
  larkSecret: { name: 'Lark app secret', variable: 'LARK_APP_SECRET' },
  ntfyToken: { name: 'ntfy token', variable: 'TIDEMARK_NTFY_TOKEN' },
};

export type SecretId = keyof typeof SECRETS;

// Long enough to answer an unlock prompt.
const patience = (): AbortSignal => AbortSignal.timeout(60 * SECOND);

async function entryFor(name: string, account: string): Promise<import('@napi-rs/keyring').AsyncEntry> {
  const { AsyncEntry } = await import('@napi-rs/keyring');
  // Its other Linux store is kernel memory, which a restart empties.
  return new AsyncEntry(`Tidemark ${name}`, account, { linux: { store: 'secret-service' } });
}

export const systemKeyring: Keyring = {
  get: async (name, account) => (await (await entryFor(name, account)).getPassword(patience())) ?? undefined,
  async set(name, account, secret) {
    const entry = await entryFor(name, account);
    await (secret ? entry.setPassword(secret, patience()) : entry.deletePassword(patience()));
  },
};

/** macOS asks before it gives a secret to a program that has changed, and the question would wait unanswered. */
export const mayAskKeyring = (platform: NodeJS.Platform, isAway: boolean): boolean => platform !== 'darwin' || !isAway;

/** Only its place ever leaves this class, except to the channel that uses it. */
export class Secret {
  place: SecretPlace = 'none';
  /** Tells one secret from the next, without either. */
  saves = 0;
  private readonly path: string;
  /** The keyring's answer, and when the file was written that it goes with. */
  private fetched?: { writtenAt?: number; secret: Promise<string | undefined> };

  constructor(
    private readonly context: Context,
    private readonly id: SecretId,
  ) {
    this.path = pathIn(context.home, id);
  }

  /** The keyring is asked at the start and after a change, when the user is there, and not when a message is due. */
  read(): void {
    this.place = this.findPlace();
    if (this.place === 'keyring') this.fetch().catch(() => {});
    else this.fetched = undefined;
  }

  private fetch(): Promise<string | undefined> {
    const { home, host } = this.context;
    const writtenAt = statIfExists(this.path)?.mtimeMs;
    if (!this.fetched || this.fetched.writtenAt !== writtenAt)
      this.fetched = { writtenAt, secret: Promise.resolve(host.keyring?.get(SECRETS[this.id].name, home)) };
    return this.fetched.secret;
  }

  private get fromEnvironment(): string | undefined {
    return this.context.env[SECRETS[this.id].variable]?.trim() || undefined;
  }

  private findPlace(): SecretPlace {
    if (this.fromEnvironment) return 'environment';
    const stored = this.context.problems.guard(this.id, () => peekState(this.path));
    if (!stored) return 'none';
    return stored.secret ? 'file' : 'keyring';
  }

  async reveal(): Promise<string | undefined> {
    if (this.findPlace() !== 'keyring') return this.fromEnvironment ?? asText(peekState(this.path)?.secret);
    const known = await this.fetch().catch(() => undefined);
    if (known) return known;
    if (mayAskKeyring(process.platform, this.context.host.isAway?.() ?? false)) this.fetched = undefined;
    return this.fetch().catch(() => {
      throw new Failed({ code: 'keyring-locked' });
    });
  }

  /** An empty secret removes it. */
  async save(typed: string): Promise<void> {
    const { home, host } = this.context;
    const secret = typed.trim();
    const isInKeyring = await host.keyring?.set(SECRETS[this.id].name, home, secret || undefined).then(
      () => true,
      () => false,
    );
    if (secret) writeState(this.path, isInKeyring ? { inKeyring: true } : { secret }, { durable: true });
    else removeFile(this.path);
    this.fetched = undefined;
    this.saves++;
  }
}
