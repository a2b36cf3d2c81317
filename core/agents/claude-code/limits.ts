const AUTO_COMPACT_WINDOW = 400_000;
const RESERVE = 33_000;

export const autoCompactPoint = (window: number): number => Math.min(window, AUTO_COMPACT_WINDOW) - RESERVE;

/** Until its first turn the client names the model's whole window. It then keeps that only for a session past the usual one. */
export const isProvisional = (source: string | undefined, tokens = 0): boolean =>
  source === 'model-default' && tokens <= AUTO_COMPACT_WINDOW;
