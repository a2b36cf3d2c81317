import { fold } from './terms';

const plain = (text: string): string => fold(text).replace(/\s+/g, ' ').trim();

/** Those whose name is what was typed or, if there are none, has it in it. Letter case and spacing do not count. */
export function findByName<Item>(items: readonly Item[], typed: string, nameOf: (item: Item) => string): Item[] {
  const wanted = plain(typed);
  const partly = wanted ? items.filter((item) => plain(nameOf(item)).includes(wanted)) : [];
  const wholly = partly.filter((item) => plain(nameOf(item)) === wanted);
  return wholly.length > 0 ? wholly : partly;
}
