export const entriesIn = (reading) => [...reading.rows()].flatMap(({ entries }) => entries);

/** The prompts and replies that have words. */
export const wordsIn = (reading) =>
  entriesIn(reading).flatMap(({ kind, text }) => ((kind === 'prompt' || kind === 'reply') && text) || []);

export function turn(scribe, words, tokens = 1000) {
  scribe.prompt(`${words}?`);
  scribe.reply(tokens, `${words}.`);
}
