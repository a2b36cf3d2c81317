import type { Handlers } from '../../../../core/rules/api/contract';
import type { SecretPlace } from '../../../../core/rules/api/snapshot';
import { Failed } from '../../../../core/rules/failures/failed';
import { SECOND } from '../../../../core/rules/time';
import { asText } from '../../../../core/rules/values';
import { pathIn } from '../../../../core/store/files/home';
import { peekState, writeState } from '../../../../core/store/files/state';
import { removeFile } from '../../../../core/store/files/write';
import type { Context, Feature } from '../../runtime/context';
import type { Keyring } from '../../runtime/host';

// Long enough to answer an unlock prompt.
const patience = (): AbortSignal => AbortSignal.timeout(60 * SECOND);

async function entryFor(account: string): Promise<import('@napi-rs/keyring').AsyncEntry> {
  const { AsyncEntry } = await import('@napi-rs/keyring');
  // Its other Linux store is kernel memory, which a restart empties.
  return new AsyncEntry('Tidemark Lark app secret', account, { linux: { store: 'secret-service' } });
}

export const systemKeyring: Keyring = {
  get: async (account) => (await (await entryFor(account)).getPassword(patience())) ?? undefined,
  async set(account, secret) {
    const entry = await entryFor(account);
    await (secret ? entry.setPassword(secret, patience()) : entry.deletePassword(patience()));
  },
};

/** The Lark app secret. Only its place ever leaves this class, except to the client that uses it. */
export class LarkSecret implements Feature {
  place: SecretPlace = 'none';
  /** Tells one secret from the next, without either. */
  saves = 0;
  private readonly path: string;

  constructor(private readonly context: Context) {
    this.path = pathIn(context.home, 'larkSecret');
  }

  readonly handlers: Handlers<'lark.'> = { 'lark.secret': ({ secret }) => this.save(secret.trim()) };

  read(): void {
    this.place = this.findPlace();
  }

  private findPlace(): SecretPlace {
    if (this.context.env.LARK_APP_SECRET?.trim()) return 'environment';
    const stored = this.context.problems.guard('lark-secret', () => peekState(this.path));
    if (!stored) return 'none';
    return stored.secret ? 'file' : 'keyring';
  }

  async reveal(): Promise<string | undefined> {
    const { env, home, host } = this.context;
    if (this.findPlace() !== 'keyring') return env.LARK_APP_SECRET?.trim() || asText(peekState(this.path)?.secret);
    return host.keyring?.get(home).catch(() => {
      throw new Failed({ code: 'keyring-locked' });
    });
  }

  /** An empty secret removes it. */
  private async save(secret: string): Promise<void> {
    const { home, host } = this.context;
    const isInKeyring = await host.keyring?.set(home, secret || undefined).then(
      () => true,
      () => false,
    );
    if (secret) writeState(this.path, isInKeyring ? { inKeyring: true } : { secret }, { durable: true });
    else removeFile(this.path);
    this.saves++;
  }
}
