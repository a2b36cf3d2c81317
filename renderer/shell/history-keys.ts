type Keys = Pick<KeyboardEvent, 'key' | 'altKey' | 'metaKey'>;

const MAC_KEYS: Record<string, number> = { '[': -1, ']': 1 };
const OTHER_KEYS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** Back and Forward as each system's browsers have them. On a Mac, Option with an arrow moves the caret by a word. */
export function historyStep({ key, altKey, metaKey }: Keys, platform: string): number | undefined {
  if (platform.startsWith('Mac')) return metaKey ? MAC_KEYS[key] : undefined;
  return altKey ? OTHER_KEYS[key] : undefined;
}
