import type { ReactNode } from 'react';
import { splitAtWords } from '../../core/rules/search/snippet';

export function Marked({ text, words }: { text: string; words: readonly string[] }): ReactNode {
  return splitAtWords(text, words).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part));
}
