export const geminiScribe = undefined;
