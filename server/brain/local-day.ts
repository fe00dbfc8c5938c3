/** YYYY-MM-DD by the owner's clock, which is how Swedish writes a date. */
export function localDay(time: number): string {
  return new Date(time).toLocaleDateString('sv');
}

/** By the calendar, since a day on which the clocks change has 23 or 25 hours. */
export function daysLater(now: number, days: number): string {
  const date = new Date(now);
  return localDay(date.setDate(date.getDate() + days));
}

const DAYS_FROM_TODAY = new Map([
  ['yesterday', -1],
  ['today', 0],
  ['tomorrow', 1],
]);

/** The day that a word such as `yesterday` names. */
export function dayNamed(word: string, now: number): string | undefined {
  const days = DAYS_FROM_TODAY.get(word.toLowerCase());
  return days === undefined ? undefined : daysLater(now, days);
}
