export const MAX_PIN_LENGTH = 1000;

export const factOf = (line: string): string => line.replace(/^(?:\s*[-*+] )+/, '').trim();

/** A pin is one line of a list. */
export const asPin = (text: string): string => factOf(text.replace(/\s+/g, ' '));
