import type { Line } from './lines.ts';
import { namedPage } from './named-page.ts';
import { dayOf } from './page-date.ts';
import type { Fact } from './parsed-page.ts';
import { cellsOf, rowNumberOf, tablesOf } from './tables.ts';

const ABOUT = /^about: (?:(\[\[.+?\]\])(?: in ([\w-]+))?|([^;]+))/;

/** Whom a row is about, where it is not on that entity's own page. */
export interface About {
  name: string;
  isLink: boolean;
  /** Where the link leads into another source. */
  source: string | undefined;
}

export function aboutOf({ context }: Pick<Fact, 'context'>): About | undefined {
  const [, link, source, name] = ABOUT.exec(context) ?? [];
  if (link) return { name: namedPage(link).target, isLink: true, source };
  return name === undefined ? undefined : { name, isLink: false, source };
}

/** A row's date as text that sorts. Of `31.12.2020`, `1/3/20` and the like, only the year is sure. */
export function sortableDate(cell: string | null): string | null {
  if (cell === null || /^\d{4}-\d\d(?:-\d\d|$)/.test(cell)) return cell;
  const inFull = cell.replace(/(?<=^\d\d?[./]\d\d?[./])\d\d$/, (year) => (year < '60' ? '20' : '19') + year);
  return dayOf(inFull) ?? /\b\d{4}\b/.exec(inFull)?.[0] ?? null;
}

export function factsOf(text: string): Fact[] {
  return factRows(text).map(({ fact }) => fact);
}

export function factRows(text: string): { line: Line; fact: Fact }[] {
  return tablesOf(text)
    .flatMap(({ lines }) => lines)
    .flatMap((line) => {
      const fact = line.role === 'fact' && parseFact(line.text);
      return fact ? { line, fact } : [];
    });
}

function parseFact(row: string): Fact | null {
  const number = rowNumberOf(row);
  const [, claim = '', kind, confidence, , , from, until, provenance, context] = cellsOf(row);
  if (number === null || claim === '') return null;
  const struck = /^~~(.+)~~$/s.exec(claim)?.[1];
  return {
    number,
    claim: struck ?? claim,
    kind: kind?.toLowerCase() || 'fact',
    confidence: confidence && Number.isFinite(Number(confidence)) ? Number(confidence) : null,
    validFrom: from || null,
    validUntil: until || null,
    provenance: provenance ?? '',
    context: context ?? '',
    retired: struck !== undefined,
  };
}
