// Lark's two endpoints over fetch. The official SDK is 29 MB and can log the app secret.

import { setTimeout as sleep } from 'node:timers/promises';
import { Failed, failureOf } from '../../../../core/rules/failures/failed';
import type { Failure } from '../../../../core/rules/failures/failure';
import { INVALID_TOKEN_CODES, THROTTLED_CODES } from '../../../../core/rules/failures/lark';
import { type Clock, MINUTE, SECOND } from '../../../../core/rules/time';
import { asCount, asObject, asText, errorCode, type Json } from '../../../../core/rules/values';

const ATTEMPTS = 5;
const REFRESH_EARLY = 3 * MINUTE;
const LONGEST_WAIT = MINUTE;

export interface LarkAccount {
  baseUrl: string;
  appId: string;
  appSecret: string;
  /** An open_id or an email address. */
  owner: string;
}

function isPassing(failure: Failure): boolean {
  if (failure.code !== 'lark-refused') return failure.code === 'lark-unreachable';
  return failure.status === 429 || failure.status >= 500 || THROTTLED_CODES.includes(failure.larkCode ?? 0);
}

export class LarkClient {
  private token?: { value: string; account: string; refreshAt: number };

  constructor(
    private readonly clock: Clock,
    private readonly timing = { timeoutMs: 10 * SECOND, backoffMs: SECOND / 2 },
  ) {}

  /** Lark delivers one `uuid` at most once an hour, so a retry after a lost answer cannot double the message. */
  async send(account: LarkAccount, text: string, uuid: string, attempts = ATTEMPTS): Promise<void> {
    const path = `im/v1/messages?receive_id_type=${account.owner.includes('@') ? 'email' : 'open_id'}`;
    const message = { receive_id: account.owner, msg_type: 'text', content: JSON.stringify({ text }), uuid };
    let hasRefreshed = false;
    for (let attempt = 1; ; attempt++) {
      try {
        await this.post(account, path, message, await this.accessToken(account));
        return;
      } catch (error) {
        const failure = failureOf(error);
        const { larkCode = 0, retryAfterMs } = failure.code === 'lark-refused' ? failure : {};
        const isStaleToken = INVALID_TOKEN_CODES.includes(larkCode);
        if (isStaleToken) this.token = undefined;
        const wait = retryAfterMs ?? this.timing.backoffMs * 2 ** (attempt - 1);
        if (isStaleToken && !hasRefreshed) hasRefreshed = true;
        else if (isPassing(failure) && attempt < attempts && wait <= LONGEST_WAIT) await sleep(wait);
        else throw error;
      }
    }
  }

  private async accessToken(account: LarkAccount): Promise<string> {
    const key = JSON.stringify([account.baseUrl, account.appId, account.appSecret]);
    if (this.token?.account === key && this.clock() < this.token.refreshAt) return this.token.value;
    const answer = await this.post(account, 'auth/v3/tenant_access_token/internal', {
      app_id: account.appId,
      app_secret: account.appSecret,
    });
    const value = asText(answer.tenant_access_token);
    if (!value) throw new Failed({ code: 'lark-refused', status: 200 });
    this.token = {
      value,
      account: key,
      refreshAt: this.clock() + (asCount(answer.expire) ?? 0) * SECOND - REFRESH_EARLY,
    };
    return value;
  }

  private async post({ baseUrl }: LarkAccount, path: string, body: Json, token?: string): Promise<Json> {
    const url = new URL(`/open-apis/${path}`, baseUrl);
    let response: Response;
    let answer: Json;
    try {
      response = await fetch(url, {
        method: 'POST',
        headers: {
          'content-type': 'application/json; charset=utf-8',
          ...(token && { authorization: `Bearer ${token}` }),
        },
        body: JSON.stringify(body),
        // Following a redirect would send the secret somewhere else.
        redirect: 'manual',
        signal: AbortSignal.timeout(this.timing.timeoutMs),
      });
      answer = asObject(
        await response.json().catch((error) => (error instanceof SyntaxError ? {} : Promise.reject(error))),
      );
    } catch (error) {
      throw new Failed({ code: 'lark-unreachable', host: url.host, errno: errorCode(asObject(error).cause) });
    }

    // A failure may come as HTTP 200, so the body decides.
    const code = typeof answer.code === 'number' ? answer.code : undefined;
    if (code === 0) return answer;
    const reset = asCount(Number(response.headers.get('x-ogw-ratelimit-reset')));
    throw new Failed({
      code: 'lark-refused',
      status: response.status,
      larkCode: code,
      retryAfterMs: reset && reset * SECOND,
    });
  }
}
