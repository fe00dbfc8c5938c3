import moment from 'moment';
import { isCollection, type Scalar, visit } from 'yaml';
import { addsActiveContent } from './active-content.ts';
import { readFrontmatter } from './frontmatter.ts';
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
const TITLE = /^\{\{\s*title\s*\}\}$/i;
const DAYS_AWAY: Record<string, number> = { yesterday: -1, today: 0, tomorrow: 1 };
const PLAIN_DAY = /^\d{4}-\d\d-\d\d$/;
/** When a template has code, its placeholders are tried one by one, and only so many. */
const MOST_TRIED = 50;

function obsidianValue(
  placeholder: string,
  { title, time, dateFormat, timeFormat, dailyFormat }: Blanks,
): string | undefined {
  if (TITLE.test(placeholder)) return title;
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

/** Whether YAML reads this text as itself when it has no quotes. */
function needsNoQuotes(text: string, isInBrackets: boolean): boolean {
  const yaml = isInBrackets ? `[${text}]` : `\n- ${text}`;
  const { list } = readFrontmatter(`---\nlist: ${yaml}\n---`)?.properties ?? {};
  const [value] = Array.isArray(list) ? list : [];
  return value === text || (typeof value === 'number' && String(value) === text);
}

/** The fills of one YAML value, written so that the value holds their text. */
function quotedFills(
  template: string,
  value: Range & Pick<Scalar, 'type'>,
  fills: Splice[],
  isInBrackets: boolean,
): Splice[] {
  const { start, end, type } = value;
  const escaped = (escape: (text: string) => string): Splice[] =>
    fills.map((fill) => ({ ...fill, insert: escape(fill.insert) }));
  if (type === 'QUOTE_SINGLE') return escaped((text) => text.replaceAll("'", "''"));
  if (type === 'QUOTE_DOUBLE') return escaped((text) => JSON.stringify(text).slice(1, -1));
  const text = splice(template.slice(0, end), fills)
    .slice(start)
    .replaceAll(/[\r\n]\s*/g, ' ');
  if (type !== 'PLAIN' || needsNoQuotes(text, isInBrackets)) return fills;
  // Quotes inside `[[{{title}}]]` would become part of the link.
  const isLink = template.endsWith('[[', start) && template.startsWith(']]', end);
  if (isLink) return [{ start: start - 2, end: end + 2, insert: JSON.stringify(`[[${text}]]`) }];
  return [{ start, end, insert: JSON.stringify(text) }];
}

/** A title such as `Ann's review` or `[Draft] plan` would break the frontmatter if it went in as it is. */
function withTitlesQuoted(template: string, placeholders: Range[], fills: Splice[]): Splice[] {
  // To YAML a placeholder is a map, so a word of the same length stands in for each.
  const words = placeholders.map(({ start, end }) => ({
    start,
    end,
    insert: String(start).padEnd(end - start, 'x'),
  }));
  const { map, start: offset = 0, bodyStart = 0 } = readFrontmatter(splice(template, words)) ?? {};
  const inHead = fills.filter(({ start }) => start < bodyStart);
  const quoted = new Set(fills);
  visit(map ?? null, {
    Scalar(_, { range, type }, parents) {
      const [start, end] = [offset + (range?.[0] ?? 0), offset + (range?.[1] ?? 0)];
      const own = inHead.filter((fill) => start <= fill.start && fill.end <= end);
      if (!own.some((fill) => TITLE.test(template.slice(fill.start, fill.end)))) return;
      const isInBrackets = parents.some((parent) => isCollection(parent) && parent.flow);
      for (const fill of own) quoted.delete(fill);
      for (const fill of quotedFills(template, { start, end, type }, own, isInBrackets)) quoted.add(fill);
    },
  });
  return [...quoted];
}

/**
 * Fills the core placeholders of Obsidian or Logseq, and runs nothing. A client chooses the title and may have
 * written a date's format, so only a plain day goes into a script or an address that the editor would load.
 */
export function fillTemplate(template: string, blanks: Blanks): string {
  const valueOf = blanks.logseq ? logseqValue : obsidianValue;
  const placeholders = placeholdersIn(template, blanks.logseq);
  const values = placeholders.flatMap(({ written, ...range }): Splice[] => {
    const insert = valueOf(written, blanks);
    return insert === undefined ? [] : [{ ...range, insert }];
  });
  const fills = withTitlesQuoted(template, placeholders, values);
  const safe = fills.filter(({ insert }) => PLAIN_DAY.test(insert));
  const dated = splice(template, safe);
  const isSafe = (chosen: Splice[]): boolean => !addsActiveContent(dated, splice(template, chosen));
  if (isSafe(fills)) return splice(template, fills);
  for (const fill of fills.filter(({ insert }) => !PLAIN_DAY.test(insert)).slice(0, MOST_TRIED))
    if (isSafe([...safe, fill])) safe.push(fill);
  return splice(template, safe);
}
