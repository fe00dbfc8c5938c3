import { sectionEnd } from './heading-trails.ts';
import { linesOf } from './lines.ts';
import type { Heading, Range, TimelineEntry } from './parsed-page.ts';

const DIVIDER = /^(?:<!--[ \t]*timeline[ \t]*-->|---[ \t]*timeline[ \t]*---)[ \t]*$/im;
const RULED_HEADING = /^---[ \t]*[\r\n]\s{0,200}##[ \t]+(?:timeline|history)[ \t]*$/im;
const HEADING = /^##[ \t]+(?:timeline|history)[ \t]*$/im;
const ENTRY = /^[-*+][ \t]+(\*\*)?(\d{4}-\d\d-\d\d)(?:\*\*)?[ \t]*(?:[|:—–]|-{1,2})(?:\*\*)?/;
const BOLD_ENTRY = /\*\*\d{4}-\d\d-\d\d/;

/** Where GBrain's dated history begins: at a divider, or at a heading that only dated bullets follow. */
export function timelineStart(prose: string): number | null {
  const divider = DIVIDER.exec(prose);
  if (divider) return divider.index;
  // Many notes put a rule between all their sections, so it divides only above the last.
  const ruled = RULED_HEADING.exec(prose);
  if (ruled && !/^##?[ \t]/m.test(prose.slice(ruled.index + ruled[0].length))) return ruled.index;
  const heading = HEADING.exec(prose);
  if (!heading) return null;
  let entries = 0;
  for (const { text } of linesOf(prose, heading.index + heading[0].length)) {
    if (ENTRY.test(text)) entries++;
    else if (/^\S/.test(text)) return null;
  }
  return entries > 0 ? heading.index : null;
}

/** Where a new entry belongs: below the divider, else under a heading "Timeline". */
export function timelineSection(prose: string, headings: Heading[]): Range | null {
  const divided = timelineStart(prose);
  const title = headings.find(({ start, text }) => start >= (divided ?? 0) && /^timeline$/i.test(text));
  const start = title?.start ?? divided;
  if (start === null) return null;
  return { start, end: (title && sectionEnd(headings, title)) ?? prose.length };
}

export function isTimelineEntry(text: string): boolean {
  return ENTRY.test(text);
}

export interface PlacedEntry extends TimelineEntry {
  start: number;
  end: number;
}

/** Bullets with a bold date anywhere, and bullets with a plain one in the timeline. Indented lines are detail. */
export function timelineEntries(text: string, prose: string): PlacedEntry[] {
  const from = DIVIDER.exec(prose)?.index ?? HEADING.exec(prose)?.index;
  if (from === undefined && !BOLD_ENTRY.test(prose)) return [];
  const entries: PlacedEntry[] = [];
  let open: PlacedEntry | null = null;
  for (const { start, end, text: line } of linesOf(prose)) {
    const [lead, bold, date] = ENTRY.exec(line) ?? [];
    if (lead && date && (bold || start >= (from ?? Infinity))) {
      open = {
        start,
        end,
        date,
        detail: '',
        ...splitSource(text.slice(start + lead.length, end).trim(), lead),
      };
      entries.push(open);
    } else if (open && /^[ \t]+\S/.test(line)) {
      open.detail += (open.detail && '\n') + text.slice(start, end).trim();
      open.end = end;
    } else if (line.trim() !== '') open = null;
  }
  return entries;
}

/** After a bar, GBrain writes `source — summary`. */
function splitSource(written: string, lead: string): { source: string; summary: string } {
  const dash = lead.includes('|') ? written.indexOf(' — ') : -1;
  if (dash === -1) return { source: '', summary: written };
  return { source: written.slice(0, dash), summary: written.slice(dash + ' — '.length) };
}
