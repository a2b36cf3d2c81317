// How Lark is given words: as a text message, or as a card in its JSON 2.0.
import type { Poster } from '../../../../core/rules/messages/poster';
import type { Json } from '../../../../core/rules/values';
import { signature, withoutLinks } from '../channel';

const LOOK_ALIKES: Record<string, string> = { '<': '‹', '>': '›', '[': '［', ']': '］', '**': '∗∗' };

/** Lark reads mentions, styles and links in text. Only the reminder's own counter keeps its brackets. */
export const asPlainText = (text: string): string =>
  withoutLinks(text).replace(/\[\d\/\d\]$|[<>[\]]|\*\*/g, (markup) => LOOK_ALIKES[markup] ?? markup);

const plain = (text: string): Json => ({ tag: 'plain_text', content: asPlainText(text) });

export function cardOf({ title, text, fullText = text, buttons }: Poster): Json {
  const columns = buttons.map(({ label, value }, index) => ({
    tag: 'column',
    width: 'auto',
    elements: [
      {
        tag: 'button',
        type: index === 0 && buttons.length > 1 ? 'primary' : 'default',
        text: plain(label),
        behaviors: [{ type: 'callback', value: { tidemark: value } }],
      },
    ],
  }));
  return {
    schema: '2.0',
    // Without `update_multi` it could not be updated later.
    config: { update_multi: true, enable_forward: false, summary: { content: asPlainText(title) } },
    header: { title: plain(title), subtitle: plain(signature()), template: buttons.length > 0 ? 'blue' : 'grey' },
    body: {
      elements: [
        { tag: 'div', text: plain(fullText) },
        ...(columns.length > 0 ? [{ tag: 'column_set', flex_mode: 'flow', columns }] : []),
      ],
    },
  };
}
