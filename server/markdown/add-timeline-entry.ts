import { AppError } from '../contract/errors.ts';
import { insertBlock } from './append.ts';
import { bodyStartOf } from './frontmatter-place.ts';
import { asBlock, insertLines, lastFilledLine, lineBefore, oneLine } from './lines.ts';
import { dayOf } from './page-date.ts';
import { assertTakesSection } from './plugin-data.ts';
import { readBody } from './prose.ts';
import { timelineEntries, timelineSection } from './timeline.ts';

export interface NewTimelineEntry {
  date: string;
  summary: string;
  detail?: string | undefined;
  source?: string | undefined;
}

/** Keeps the timeline's order, oldest or newest first. An entry that is already there is not added again. */
export function addTimelineEntry(text: string, entry: NewTimelineEntry): string {
  assertTakesSection(text, 'a timeline');
  const { date } = entry;
  const block = entryText(entry);
  const { headings, uncommented, unclosed } = readBody(text, bodyStartOf(text));
  const section = timelineSection(uncommented, headings);
  if (!section) {
    const openFence = unclosed?.fence;
    const opening = `${openFence ? `${openFence}\n\n` : ''}<!-- timeline -->\n\n## Timeline\n\n${block}`;
    const gap = openFence || lineBefore(text, text.length).text.trim() === '' ? '' : '\n';
    return insertLines(text, text.length, gap + opening);
  }

  const entries = timelineEntries(text, uncommented).filter(
    ({ start }) => start >= section.start && start < section.end,
  );
  if (entries.some(({ start, end }) => asBlock(text.slice(start, end)) === block)) return text;
  const [first, last] = [entries[0], entries.at(-1)];
  if (!first || !last) return insertBlock(text, lastFilledLine(text, section.end).next, block);
  const isNewestFirst = first.date > last.date;
  const next = entries.find((other) => (isNewestFirst ? other.date <= date : other.date > date));
  return insertLines(text, next?.start ?? lineBefore(text, last.end).next, block);
}

function entryText({ date, summary, detail = '', source = '' }: NewTimelineEntry): string {
  if (dayOf(date) !== date)
    throw new AppError('invalid_params', 'date: not a real day.', 'Write it as YYYY-MM-DD.');
  if (oneLine(summary) === '')
    throw new AppError('invalid_params', 'summary: it is empty.', 'Say what happened.');
  // GBrain's own word for no source. Without it, a dash in the summary would be read as the end of one.
  const origin = oneLine(source).replaceAll(' — ', ' - ') || (summary.includes('—') ? 'manual' : '');
  const lead = `- **${date}** | ${origin && `${origin} — `}${oneLine(summary)}`;
  const details = asBlock(detail)
    .split('\n')
    .filter((line) => line.trim() !== '');
  return [lead, ...details.map((line) => `  ${line.trim()}`)].join('\n');
}
