import { formatDuration, formatExact } from '../format';
import type { Nothing, Words } from './words';

export interface CaptureFacts {
  'drafting-off': Nothing;
  'needs-session-key': Nothing;
  'over-daily-limit': { limit: number };
  'not-on-path': { command: string };
  'model-timeout': { ms: number };
  'model-error': { agent: string; detail: string };
  'model-unusable': { command: string; detail: string };
  'not-a-note': { field?: string };
  'model-declined': Nothing;
}

export const CAPTURE_WORDS: Words<CaptureFacts> = {
  'drafting-off': 'Drafting is switched off.',
  'needs-session-key':
    'It needs its session’s API key, so it is drafted when a session with that key next compacts or ends.',
  'over-daily-limit': ({ limit }) => `It would pass the daily limit of ${formatExact(limit)} tokens.`,
  'not-on-path': ({ command }) => `${command} is not on PATH.`,
  'model-timeout': ({ ms }) => `The model gave no answer within ${formatDuration(ms)}.`,
  'model-error': ({ agent, detail }) => `${agent} said: ${detail}`,
  'model-unusable': ({ command, detail }) => `${command} gave no usable answer: ${detail || 'no output'}`,
  'not-a-note': ({ field }) => `The model’s answer was not a note (bad ${field ?? 'format'}).`,
  'model-declined': 'The model declined to write the note.',
};
