export const codexScribe = undefined;
