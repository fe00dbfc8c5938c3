import moment from 'moment';
import { addsActiveContent } from './active-content.ts';
import type { Range } from './parsed-page.ts';
import { type Splice, splice } from './splice.ts';

/** What a template's placeholders stand for. The formats are Moment's. */
export interface Blanks {
  title: string;
  /** A daily note's own day, at the present time of day. For any other page, the present. */
  time: number;
  dateFormat: string;
  timeFormat: string;
  /** That of the daily notes' names, since `[[{{yesterday}}]]` is a link to one. */
  dailyFormat: string;
  /** Logseq has its own placeholders, and its `{{…}}` are macros. */
  logseq: boolean;
}

const PLACEHOLDER = /\{\{[^{}\r\n]{1,200}\}\}|<%(?:(?!<%)[^]){0,5000}?%>/g;
const OBSIDIAN_DATE =
  /^\{\{\s*(date|time|yesterday|tomorrow)\s*(?:([+-]\d{1,4})([dwMy]))?\s*(?::(.+?))?\s*\}\}$/i;
const DAYS_AWAY: Record<string, number> = { yesterday: -1, today: 0, tomorrow: 1 };
const PLAIN_DAY = /^\d{4}-\d\d-\d\d$/;
/** When a template has code, its placeholders are tried one by one, and only so many. */
const MOST_TRIED = 50;

function obsidianValue(
  placeholder: string,
  { title, time, dateFormat, timeFormat, dailyFormat }: Blanks,
): string | undefined {
  if (/^\{\{\s*title\s*\}\}$/i.test(placeholder)) return title;
  const [, written, count, unit = 'd', format] = OBSIDIAN_DATE.exec(placeholder) ?? [];
  const name = written?.toLowerCase();
  if (!name) return undefined;
  const usual = { date: dateFormat, time: timeFormat }[name] ?? dailyFormat;
  return moment(time)
    .add(DAYS_AWAY[name] ?? 0, 'days')
    .add(Number(count ?? 0), unit as moment.DurationInputArg2)
    .format(format?.trim() ?? usual);
}

function logseqValue(
  placeholder: string,
  { title, time, dateFormat, timeFormat }: Blanks,
): string | undefined {
  const name = placeholder.slice(2, -2).trim().toLowerCase();
  if (name === 'current page') return `[[${title}]]`;
  if (name === 'time') return moment(time).format(timeFormat);
  if (!Object.hasOwn(DAYS_AWAY, name)) return undefined;
  return `[[${moment(time).add(DAYS_AWAY[name], 'days').format(dateFormat)}]]`;
}

function placeholdersIn(text: string, logseq: boolean): (Range & { written: string })[] {
  return Array.from(text.matchAll(PLACEHOLDER), ({ index, 0: written }) => ({
    start: index,
    end: index + written.length,
    written,
  })).filter(({ written }) => !logseq || written.startsWith('<%'));
}

/** Placeholders and Templater's tags, each once. */
export function unfilledIn(text: string, logseq: boolean): string[] {
  return [...new Set(placeholdersIn(text, logseq).map(({ written }) => written))];
}

/**
 * Fills the core placeholders of Obsidian or Logseq, and runs nothing. A client chooses the title and may have
 * written a date's format, so only a plain day goes into a script or an address that the editor would load.
 */
export function fillTemplate(template: string, blanks: Blanks): string {
  const valueOf = blanks.logseq ? logseqValue : obsidianValue;
  const fills = placeholdersIn(template, blanks.logseq).flatMap(({ written, ...range }): Splice[] => {
    const insert = valueOf(written, blanks);
    return insert === undefined ? [] : [{ ...range, insert }];
  });
  const safe = fills.filter(({ insert }) => PLAIN_DAY.test(insert));
  const dated = splice(template, safe);
  const isSafe = (chosen: Splice[]): boolean => !addsActiveContent(dated, splice(template, chosen));
  if (isSafe(fills)) return splice(template, fills);
  for (const fill of fills.filter(({ insert }) => !PLAIN_DAY.test(insert)).slice(0, MOST_TRIED))
    if (isSafe([...safe, fill])) safe.push(fill);
  return splice(template, safe);
}
