import { dayOf } from './page-date.ts';
import type { Range } from './parsed-page.ts';

export const PRIORITY_ORDER = ['highest', 'high', 'medium', 'low', 'lowest'] as const;
export type Priority = (typeof PRIORITY_ORDER)[number];
export type DateName = 'due' | 'scheduled' | 'start' | 'created' | 'done' | 'cancelled';

/** Dates are YYYY-MM-DD. */
export type TaskFields = Partial<Record<DateName | 'recurrence', string>> & { priority?: Priority };

/** One field as it is written in a task. The range covers its name and any brackets. */
export interface WrittenField extends Range {
  name: keyof TaskFields;
  value: string;
}

/** The Tasks plugin's emoji, Dataview's keys, Logseq's keywords and the Kanban plugin's `@`. */
const SPELLINGS: Record<keyof TaskFields, string[]> = {
  due: ['📅', '📆', '🗓', 'due', 'deadline', '@'],
  scheduled: ['⏳', '⌛', 'scheduled'],
  start: ['🛫', 'start'],
  created: ['➕', 'created'],
  done: ['✅', 'completion', 'completed'],
  cancelled: ['❌', 'cancelled'],
  recurrence: ['🔁', 'repeat'],
  priority: ['priority'],
};
const NAMES = new Map(
  Object.entries(SPELLINGS).flatMap(([name, all]) => all.map((one) => [one, name as keyof TaskFields])),
);

const PRIORITY_SPELLINGS: Record<Priority, string[]> = {
  highest: ['🔺'],
  high: ['⏫', 'a'],
  medium: ['🔼', 'b'],
  low: ['🔽', 'c'],
  lowest: ['⏬'],
};
const PRIORITIES = new Map(
  Object.entries(PRIORITY_SPELLINGS).flatMap(([name, all]) => [name, ...all].map((one) => [one, name])),
);

// Each has two groups: the name, which is empty for a priority, and the value.
const FIELD = new RegExp(
  [
    /([📅📆🗓⏳⌛🛫➕✅❌])\uFE0F?\s{0,3}(\d{4}-\d\d-\d\d|\[\[\d{4}-\d\d-\d\d\]\])/u,
    /(🔁)\uFE0F?\s{0,3}([a-zA-Z\d, !]{1,100})/u,
    /()([🔺⏫🔼🔽⏬])\uFE0F?/u,
    /()\[#([ABC])\]/u,
    /[[(] {0,3}([a-zA-Z]{3,10}) ?:: {0,3}(\[\[[^\]]{1,40}\]\]|[^\])]{1,100})[\])]/u,
    /\b([a-zA-Z]{3,10}):: {0,3}(\d{4}-\d\d-\d\d|\[\[[^\]]{1,40}\]\])/u,
    /\b(SCHEDULED|DEADLINE): <([^>]{10,60})>/u,
    /(@)\{(\d{4}-\d\d-\d\d)\}/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

const STAMPS: (keyof TaskFields)[] = ['created', 'done', 'cancelled'];
const GOES_ON = /^(?:[)\]]|,? +(?![a-z]+::|[A-Z]+: <)\p{L})/u;

function valueOf(name: keyof TaskFields, written: string): string | undefined {
  if (name === 'priority') return PRIORITIES.get(written.toLowerCase());
  return name === 'recurrence' ? written : (dayOf(written) ?? undefined);
}

/**
 * The fields in a task's text. One whose value is not understood, such as `📅 2026-02-30`, is no field. Nor is a date
 * in the midst of a sentence, where another follows that stands apart or where it would be a stamp.
 */
export function writtenFields(prose: string): WrittenField[] {
  const all = [...prose.matchAll(FIELD)].flatMap((match) => {
    const [spelling = '', written = ''] = match.slice(1).filter((group) => group !== undefined);
    const name = spelling === '' ? 'priority' : NAMES.get(spelling.toLowerCase());
    const value = name && valueOf(name, written.trim());
    return name && value ? [{ name, value, start: match.index, end: match.index + match[0].length }] : [];
  });
  const isInSentence = ({ start, end }: WrittenField): boolean =>
    /\d$/.test(prose.slice(start, end)) && GOES_ON.test(prose.slice(end, end + 20));
  const apart = new Set(all.filter((field) => !isInSentence(field)));
  const onlyApart = new Set([...STAMPS, ...[...apart].map(({ name }) => name)]);
  return all.filter((field) => apart.has(field) || !onlyApart.has(field.name));
}
