const PHRASE_OR_DATE =
  /"[^"]*"|\b(after|before|newer|older):(\d{1,4})[/-](\d{1,2})[/-](\d{1,4})(?=$|[\s)}])/gi;

/** Gmail's API takes a date in a search for midnight in California. This gives it the owner's midnight instead. */
export function withLocalDates(query: string): string {
  return query.replaceAll(PHRASE_OR_DATE, (typed, operator: string | undefined, ...parts: string[]) => {
    if (!operator) return typed;
    const [first = 0, second = 0, third = 0] = parts.slice(0, 3).map(Number);
    // Gmail reads 2026/03/16 and 03/16/2026.
    const [year, month, day] = first > 31 ? [first, second, third] : [third, first, second];
    const midnight = new Date(year, month - 1, day);
    const exists = midnight.getFullYear() === year && midnight.getMonth() === month - 1;
    const bound = /after|newer/i.test(operator) ? 'after' : 'before';
    return exists ? `${bound}:${midnight.getTime() / 1000}` : typed;
  });
}
