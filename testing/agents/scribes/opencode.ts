export const opencodeScribe = undefined;
