// The few endpoints of Lark's that Tidemark uses. The official SDK is 29 MB and can log the app secret.

import { Failed, failureOf } from '../../../../core/rules/failures/failed';
import { INVALID_TOKEN_CODES } from '../../../../core/rules/failures/lark';
import type { Address } from '../../../../core/rules/messages/ticket';
import { type Clock, MINUTE, SECOND } from '../../../../core/rules/time';
import { asCount, asObject, asText, type Json, parseObject } from '../../../../core/rules/values';
import { bearer, type Call, request, secondsIn } from '../net/http';
import type { Retry } from '../net/retry';

const REFRESH_EARLY = 3 * MINUTE;

export interface LarkAccount {
  baseUrl: string;
  appId: string;
  appSecret: string;
  /** An open_id or an email address. */
  owner: string;
}

export const isEmail = (owner: string): boolean => owner.includes('@');

/** A failure may come as HTTP 200, so the body decides. */
export async function callLark(url: URL, call: Call, timeoutMs: number): Promise<Json> {
  const { status, headers, body } = await request(url, call, timeoutMs);
  const answer = parseObject(body) ?? {};
  if (answer.code === 0) return answer;
  const larkCode = typeof answer.code === 'number' ? answer.code : undefined;
  if (status === 407) throw new Failed({ code: 'http-refused', status });
  throw new Failed({
    code: 'lark-refused',
    status,
    larkCode,
    retryAfterMs: secondsIn(headers['x-ogw-ratelimit-reset']),
  });
}

export class LarkClient {
  private token?: { value: string; account: string; refreshAt: number };

  constructor(private readonly clock: Clock) {}

  /** Lark delivers one `uuid` at most once an hour, so a retry after a lost answer cannot double the message. */
  async send(
    account: LarkAccount,
    message: { type: 'text' | 'interactive'; content: Json; uuid: string },
    retry: Retry,
  ): Promise<Address> {
    const { type, content, uuid } = message;
    const path = `im/v1/messages?receive_id_type=${isEmail(account.owner) ? 'email' : 'open_id'}`;
    const json = { receive_id: account.owner, msg_type: type, content: JSON.stringify(content), uuid };
    const data = asObject((await this.call(account, path, { json }, retry)).data);
    return { messageId: asText(data.message_id) ?? '', chatId: asText(data.chat_id) };
  }

  update(account: LarkAccount, messageId: string, card: Json, retry: Retry): Promise<unknown> {
    const json = { content: JSON.stringify(card) };
    return this.call(account, `im/v1/messages/${encodeURIComponent(messageId)}`, { method: 'PATCH', json }, retry);
  }

  private call(account: LarkAccount, path: string, call: Call, retry: Retry): Promise<Json> {
    const url = new URL(`/open-apis/${path}`, account.baseUrl);
    const attempt = async (timeoutMs: number, mayRefresh = true): Promise<Json> => {
      try {
        return await callLark(url, { ...call, headers: bearer(await this.accessToken(account, timeoutMs)) }, timeoutMs);
      } catch (error) {
        const failure = failureOf(error);
        if (failure.code !== 'lark-refused' || !INVALID_TOKEN_CODES.includes(failure.larkCode ?? 0)) throw error;
        this.token = undefined;
        return mayRefresh ? attempt(timeoutMs, false) : Promise.reject(error);
      }
    };
    return retry(attempt);
  }

  private async accessToken({ baseUrl, appId, appSecret }: LarkAccount, timeoutMs: number): Promise<string> {
    const account = JSON.stringify([baseUrl, appId, appSecret]);
    if (this.token?.account === account && this.clock() < this.token.refreshAt) return this.token.value;
    const url = new URL('/open-apis/auth/v3/tenant_access_token/internal', baseUrl);
    const answer = await callLark(url, { json: { app_id: appId, app_secret: appSecret } }, timeoutMs);
    const value = asText(answer.tenant_access_token);
    if (!value) throw new Failed({ code: 'lark-refused', status: 200 });
    this.token = { value, account, refreshAt: this.clock() + (asCount(answer.expire) ?? 0) * SECOND - REFRESH_EARLY };
    return value;
  }
}
