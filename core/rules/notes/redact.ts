// The one redaction, for all text that leaves a transcript.

import { oneLine } from '../format';
import { labelledSecrets, type Range } from './secret-labels';
import { type Shape, secretShapes } from './secret-shapes';

const MASK = '[redacted]';
/** A terminal's colour codes end in a letter, which would join the word or the secret after them. They are left out. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they begin with one
const COLOURS = /\x1b\[[\d;:]*[mK]/g;

export type Redact = (text: string) => string;

let builtIn: Shape[] | undefined;

/** Every rule reads the text as it came, so that one rule's mask cannot hide half a secret from another. */
function secretsIn(text: string, usersOwn: readonly RegExp[]): Range[] {
  builtIn ??= secretShapes();
  const ranges = [...labelledSecrets(text)];
  for (const { pattern, isSecret } of builtIn) {
    for (const { 0: whole, 1: secret = whole, index } of text.matchAll(pattern)) {
      if (isSecret?.(secret) ?? true) ranges.push([index + whole.length - secret.length, index + whole.length]);
    }
  }
  for (const pattern of usersOwn)
    for (const { 0: whole, index } of text.matchAll(pattern)) if (whole) ranges.push([index, index + whole.length]);
  return ranges.sort((a, b) => a[0] - b[0]);
}

/** `extraPatterns` are the user's own regular expressions. Redact before shortening: half a secret matches no rule. */
export function redactor(extraPatterns: readonly string[]): Redact {
  const usersOwn = extraPatterns.map((source) => new RegExp(source, 'g'));
  return (given) => {
    const text = given.replace(COLOURS, '');
    let [result, copiedUntil] = ['', 0];
    for (const [start, end] of text ? secretsIn(text, usersOwn) : []) {
      if (start >= copiedUntil) result += text.slice(copiedUntil, start) + MASK;
      copiedUntil = Math.max(copiedUntil, end);
    }
    return result + text.slice(copiedUntil);
  };
}

/** Enough that a secret in the part that shows is whole. */
const RAW_NAME_LENGTH = 1000;

/**
 * A title or a first prompt as an agent hands it over. It keeps its lines, which tell the rules where a value ends.
 * It is a copy, because a slice would hold a huge prompt in memory.
 */
export const rawName = (text: string): string => [...text.trim().slice(0, RAW_NAME_LENGTH)].join('');

/** A title or a first prompt, as it may be shown, stored or sent. */
export const safeName = (raw: string, redact: Redact, maxLength?: number): string => oneLine(redact(raw), maxLength);

/** Every piece of text in some JSON. */
export const redactAll = <Value>(value: Value, redact: Redact): Value =>
  JSON.parse(JSON.stringify(value, (key, part) => (typeof part === 'string' && key !== 'code' ? redact(part) : part)));
