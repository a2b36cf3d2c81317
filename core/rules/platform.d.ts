// All that the rules and the plugin module may use beyond the language. Node, browsers and Claude Code each have it.

declare class TextEncoder {
  encode(text: string): Uint8Array;
}

declare const crypto: { randomUUID(): string };
