// A scripted model on loopback, in the three APIs that agents other than Claude Code speak.
import { createMock, onLoopback } from '../../testing/servers';

const stream = (response, events, headers = {}) => {
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
  response.end(
    events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join(''),
  );
};

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map(({ text }) => text ?? '').join('\n');

/** OpenAI's Chat Completions, for OMP and opencode. */
export const CHAT = {
  read({ messages, tools = [] }) {
    const [system, ...rest] = messages.map(({ content }) => textOf(content));
    const isSummary = /^Summarize|^.{0,200}summarization/s.test(system) || /handoff document/i.test(rest.at(-1));
    const kind =
      (system.includes('engineering notebook') && 'writer') ||
      (/^.{0,200}title generator/s.test(system) && 'title') ||
      (isSummary ? 'compact' : 'text');
    return { kind, text: rest.join('\n'), messages, tools: tools.map((tool) => tool.function) };
  },
  answer(response, { id, text: content, tool, input, tokens, cached }) {
    const tool_calls = tool && [
      { index: 0, id: `call_${id}`, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } },
    ];
    const usage = {
      prompt_tokens: tokens,
      completion_tokens: 5,
      total_tokens: tokens + 5,
      prompt_tokens_details: { cached_tokens: cached },
    };
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', content, tool_calls } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' }] },
      { choices: [], usage },
    ];
    stream(response, [...chunks.map((chunk) => ({ id: `c${id}`, ...chunk })), '[DONE]']);
  },
};

/** OpenAI's Responses, for Codex. A step's `input` is a text for a tool that takes one, and `tool` may be `space.name`. */
export const RESPONSES = {
  read({ input, text: wanted, client_metadata: metadata }) {
    const isEncrypted = input.some(({ type }) => type === 'compaction_trigger');
    const isSummary = isEncrypted || /"request_kind":"compaction"/.test(metadata?.['x-codex-turn-metadata']);
    const kind = (wanted?.format?.schema && 'title') || (isSummary ? 'compact' : 'text');
    return { kind, isEncrypted, text: input.map(({ content, output }) => textOf(content ?? output)).join('\n') };
  },
  answer(response, { id, kind, isEncrypted, text, tool, input, tokens, cached }) {
    const [name, namespace] = tool?.split('.').reverse() ?? [];
    const call =
      typeof input === 'string'
        ? { type: 'custom_tool_call', input }
        : { type: 'function_call', namespace, arguments: JSON.stringify(input) };
    const said = kind === 'title' ? JSON.stringify({ title: text }) : text;
    const item = (tool && { ...call, name, call_id: `call_${id}` }) ||
      (isEncrypted && { type: 'compaction', encrypted_content: 'b3BhcXVl' }) || {
        type: 'message',
        role: 'assistant',
        phase: 'final_answer',
        content: [{ type: 'output_text', text: said }],
      };
    const usage = {
      input_tokens: tokens,
      input_tokens_details: { cached_tokens: cached },
      output_tokens: 5,
      total_tokens: tokens + 5,
    };
    const events = [
      { type: 'response.created', response: { id: `resp_${id}` } },
      { type: 'response.output_item.done', output_index: 0, item: { id: `item_${id}`, ...item } },
      { type: 'response.completed', response: { id: `resp_${id}`, usage } },
    ];
    stream(response, events, {
      'x-codex-primary-used-percent': 12,
      'x-codex-primary-window-minutes': 300,
      'x-codex-primary-reset-at': Math.floor(Date.now() / 1000) + 7200,
    });
  },
};

/** Google's, for Gemini CLI. Only its conversation is streamed. */
export const GENERATE = {
  read({ contents, systemInstruction, generationConfig, tools }, url) {
    const parts = contents.flatMap((content) => content.parts);
    const text = parts.map((part) => part.text ?? Object.values(part.functionResponse?.response ?? {})).join('\n');
    const isSummary = textOf(systemInstruction?.parts).includes('<state_snapshot>');
    const aside = generationConfig?.responseMimeType === 'application/json' ? 'check' : 'title';
    const kind = (url.includes(':stream') && 'text') || (isSummary ? 'compact' : aside);
    return { kind, text, tools: tools?.[0]?.functionDeclarations ?? [] };
  },
  answer(response, { kind, text, tool, input, tokens, cached }) {
    const said =
      { compact: `<state_snapshot>${text}</state_snapshot>`, check: '{"next_speaker":"user"}' }[kind] ?? text;
    const part = tool ? { functionCall: { name: tool, args: input } } : { text: said };
    const reply = {
      candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: tokens, cachedContentTokenCount: cached, candidatesTokenCount: 5 },
    };
    if (kind === 'text') stream(response, [reply]);
    else response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  },
};

/**
 * `[[ctx=N]]` in a prompt sets the size that its reply reports. Each reply takes the next of `steps`, if there is one,
 * and each summary the next of `summaries`: `{tool, input}` calls a tool, `tokens` is its size, `cached` what the cache
 * held, `text` its words and `status` an error, and it waits for `before()`.
 */
export async function startModel(api) {
  const model = { requests: [], steps: [], summaries: [], write: (_input) => ({ insights: [], notes: [] }) };
  const server = createMock(async (request, response, raw) => {
    if (request.method !== 'POST' || request.url.includes(':countTokens')) return response.writeHead(404).end();
    const asked = api.read(JSON.parse(raw), request.url);
    const { kind, text } = asked;
    const id = model.requests.push(asked);
    const step = { text: model.steps, compact: model.summaries }[kind]?.shift() ?? {};
    await step.before?.();
    if (step.status) return response.writeHead(step.status).end('{"error":{"message":"Mock failure"}}');
    const usual = {
      writer: () => `\`\`\`json\n${JSON.stringify(model.write(text))}\n\`\`\``,
      title: () => 'Mock session title',
    };
    api.answer(response, {
      ...asked,
      id,
      // Loop detectors reject a reply that repeats.
      text: usual[kind]?.() ?? `Mock ${kind} number ${id}.`,
      tokens: Number(/\[\[ctx=(\d+)]]/.exec(text.split(/Mock text number/).at(-1))?.[1] ?? 2000),
      cached: 1000,
      ...step,
    });
  });
  // Codex tries a WebSocket first.
  server.on('upgrade', (_, socket) =>
    socket.on('error', () => {}).end('HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n'),
  );
  return Object.assign(await onLoopback(server, model), {
    ofKind: (kind) => model.requests.filter((request) => request.kind === kind).map(({ text }) => text),
    last: () => model.requests.findLast(({ kind }) => kind === 'text'),
  });
}
