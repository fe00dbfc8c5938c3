/** Scripts that write "and", "in", "to" and the like as the first letters of the next word. */
const SCRIPTS = [
  {
    letter: /^\p{sc=Hebrew}/u,
    prefixes: joined(['', 'ו'], ['', 'ש', 'כש'], ['', 'ה', 'ב', 'כ', 'ל', 'מ', 'מה']),
  },
  // The article is already off every Arabic word.
  { letter: /^\p{sc=Arabic}/u, prefixes: joined(['', 'و', 'ف'], ['', 'ب', 'ل', 'ك']) },
];
const MIN_BARE_CHARS = 3;

function joined(...slots: string[][]): string[] {
  return slots.reduce((starts, slot) => starts.flatMap((start) => slot.map((next) => start + next)));
}

/** The word with each other prefix, and with none. Its own first letters may or may not be one. */
export function prefixedFormsOf(word: string): string[] {
  const prefixes = SCRIPTS.find(({ letter }) => letter.test(word))?.prefixes ?? [];
  const bare = prefixes
    .filter(
      (prefix) => prefix === '' || (word.startsWith(prefix) && word.length - prefix.length >= MIN_BARE_CHARS),
    )
    .map((prefix) => word.slice(prefix.length));
  return [...new Set(joined(prefixes, bare))].filter((other) => other !== word);
}
