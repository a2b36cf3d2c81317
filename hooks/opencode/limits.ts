import type { Report } from '../../core/rules/sessions/report';
import { asCount, type Environment, type Json } from '../../core/rules/values';
import type { Model } from './api';

const MOST_OUTPUT = 32_000;
const MOST_RESERVED = 20_000;

/** Where opencode compacts by itself: it leaves room for the longest reply. `compaction` is that part of its settings. */
export function limitsOf({ limit }: Model, compaction: Json, env: Environment): Report {
  const cap = asCount(Number(env.OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX)) ?? MOST_OUTPUT;
  const output = Math.min(limit.output || cap, cap);
  const reserved = typeof compaction.reserved === 'number' ? compaction.reserved : Math.min(MOST_RESERVED, output);
  const window = asCount(limit.context);
  return {
    window,
    autoCompactTokens: window && asCount(limit.input ? limit.input - reserved : window - output),
    isAutoCompactOff:
      compaction.auto === false || /^(1|true)$/i.test(env.OPENCODE_DISABLE_AUTOCOMPACT ?? '') || undefined,
  };
}
