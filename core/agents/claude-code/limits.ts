const AUTO_COMPACT_WINDOW = 400_000;
const RESERVE = 33_000;

export const autoCompactPoint = (window: number): number => Math.min(window, AUTO_COMPACT_WINDOW) - RESERVE;
