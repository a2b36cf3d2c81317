// A button posts its nonce to a second topic, which Tidemark reads as a stream.
import { createInterface } from 'node:readline';
import { Failed, failureOf, stackOf } from '../../../core/rules/failures/failed';
import type { Poster } from '../../../core/rules/messages/poster';
import { MINUTE, SECOND } from '../../../core/rules/time';
import { asText, type Json, parseObject } from '../../../core/rules/values';
import type { Context } from '../runtime/context';
import { type Answer, type Channel, type Listener, signature, withoutLinks } from './channel';
import { assertAccepted, bearer, exchange, request } from './net/http';
import { POLICY, type Retry, retrying } from './net/retry';
import { Secret } from './secret';

/** The server sends a sign of life every 45 s. */
const LONGEST_SILENCE = 120 * SECOND;
const PRIORITY = { unseen: 1, silent: 2 };

export function ntfyChannel(context: Context): Channel {
  const secret = new Secret(context, 'ntfyToken');
  const topicUrl = (): string => context.settings['ntfy.url'].replace(/\/$/, '');
  const pressUrl = (): string => `${topicUrl()}-press`;
  const toldAt = new Map<string, number>();

  /** One with the `id` of an earlier one takes its place. */
  async function publish(id: string, title: string, text: string, retry: Retry, more: Json = {}): Promise<void> {
    const [, server = '', topic] = /^(.*\/)(.*)$/.exec(topicUrl()) ?? [];
    const message = withoutLinks(`${text}\n${signature()}`);
    const json = { topic, sequence_id: id, title: withoutLinks(title), message, ...more };
    const headers = bearer(await secret.reveal());
    await retry((timeoutMs) => request(server, { json, headers }, timeoutMs).then(assertAccepted));
  }

  function show(id: string, { title, text, buttons }: Poster, retry: Retry, priority?: number): Promise<void> {
    const actions = buttons.map(({ label, value }) => ({ action: 'http', label, url: pressUrl(), body: value }));
    return publish(id, title, text, retry, { actions, priority });
  }

  /** Every machine hears each press, so another's is not refused. Anyone may post there, so the rest are rationed. */
  function tell({ refusal, text }: Answer): void {
    if (!refusal || refusal === 'other-machine' || context.clock() - (toldAt.get(refusal) ?? 0) < MINUTE) return;
    toldAt.set(refusal, context.clock());
    publish('tidemark-refusal', 'Not done', text, retrying(), { priority: PRIORITY.silent }).catch((error) =>
      context.log.warn({ code: 'not-sent', channel: 'ntfy', cause: failureOf(error) }, stackOf(error)),
    );
  }

  /** A token in a button would go to every reader of the topic, so a phone must be able to press without one. */
  async function assertPressable(): Promise<void> {
    const reply = await request(pressUrl(), { json: {}, headers: { cache: 'no', firebase: 'no' } }, POLICY.timeoutMs);
    if (reply.status === 401 || reply.status === 403) throw new Failed({ code: 'ntfy-presses-closed' });
  }

  async function listen({ signal, cursor = 'all', onOpen, hear }: Listener): Promise<void> {
    const token = await secret.reveal();
    if (token) await assertPressable();
    // The stream has no end, so only silence shows that it is dead, or was never answered.
    const silence = new AbortController();
    let deadline = setTimeout(() => silence.abort(), POLICY.timeoutMs);
    const until = AbortSignal.any([signal, silence.signal]);
    await exchange(`${pressUrl()}/json?since=${cursor}`, { headers: bearer(token) }, until, async (response) => {
      assertAccepted({ status: response.statusCode ?? 0, headers: response.headers });
      for await (const line of createInterface({ input: response })) {
        clearTimeout(deadline);
        deadline = setTimeout(() => silence.abort(), LONGEST_SILENCE);
        const { event, id, message } = parseObject(line) ?? {};
        if (event === 'open') onOpen();
        if (event === 'message' && message !== '{}') tell(hear({ value: asText(message) ?? '' }, asText(id)));
      }
    }).finally(() => clearTimeout(deadline));
  }

  return {
    id: 'ntfy',
    secret,
    isOn: () => topicUrl() !== '',
    send: ({ title, body }, { id, retry }) => publish(id, title, body, retry),
    buttons: {
      most: 3,
      account: () => topicUrl() || undefined,
      listen,
      post: (poster, { id, retry }) => show(id, poster, retry).then(() => ({ messageId: id })),
      update: ({ messageId }, poster, retry) =>
        show(messageId, poster, retry, poster.isAnswer ? PRIORITY.silent : PRIORITY.unseen),
    },
  };
}
