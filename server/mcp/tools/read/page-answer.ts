import { BODY_BYTES, cutText, evenShare, fitting, jsonBytes } from '../../../brain/answer-size.ts';
import { MAY_EMBED } from '../../../brain/queries/embeds.ts';
import type { FoundPage } from '../../../brain/queries/find-pages.ts';
import { partOf, revisionShown } from '../../../brain/queries/page-part.ts';
import { timestamp } from '../../../brain/timestamp.ts';
import type { BrainView } from '../../../brain/view/view.ts';
import { AppError } from '../../../contract/errors.ts';
import { anchoredRange } from '../../../markdown/anchors.ts';
import { isBase, mayEmbedBases } from '../../../markdown/embedded-bases.ts';
import type { Range } from '../../../markdown/parsed-page.ts';
import { findSection } from '../../../markdown/sections.ts';
import { QUARANTINE_NOTICE } from './quarantine.ts';

export const TAGS_BYTES = 1000;

/** The text that was asked for: a page, or one of its sections or blocks. */
export interface Reading {
  page: FoundPage;
  range: Range;
  text: string;
  /** Of a base, the one view that was asked for. */
  viewName?: string | undefined;
}

export function readingOf(page: FoundPage, section: string | undefined): Reading {
  if (section && page.anchor && section !== page.anchor)
    throw new AppError(
      'invalid_params',
      'section: the link already names a part of the page.',
      'Leave one of them out.',
    );
  if (page.quarantined && page.text === '') return { page, range: { start: 0, end: 0 }, text: '' };
  if (isBase(page.path))
    return {
      page,
      range: { start: 0, end: page.text.length },
      text: page.text,
      viewName: section ?? page.anchor,
    };
  const range = section ? findSection(page.text, page.headings, section) : anchoredRange(page, page.anchor);
  return { page, range, text: page.text.slice(range.start, range.end) };
}

/** What a text would take of an answer, or a little more than there is. */
export const bytesFor = (text: string): number => jsonBytes(text.slice(0, BODY_BYTES));

export function headOf(view: BrainView, page: FoundPage): object {
  return {
    ...view.cite(page),
    slug: page.slug,
    source_id: page.source,
    title: page.title,
    type: page.type,
    tags: fitting(page.tags, TAGS_BYTES, 0),
    updated_at: timestamp(page.updatedAt),
    ...(page.quarantined && { quarantined: true, notice: QUARANTINE_NOTICE }),
  };
}

/** As much of a text as fits, with a revision that allows no more to be replaced than was given. */
export function contentOf(
  view: BrainView,
  { page, range, text }: Reading,
  offset: number,
  bytes: number,
): { given: Range; fields: object } {
  const part = partOf(text, offset, bytes);
  view.quote(page, part.text);
  const given = { start: range.start + offset, end: range.start + offset + part.text.length };
  const fields = {
    ...(page.revision && { revision: revisionShown(page, part.text, given.start) }),
    content: part.text,
    ...(part.nextOffset !== undefined && { next_offset: part.nextOffset }),
  };
  return { given, fields };
}

/** The rows of a base, or of the bases that the given text embeds. */
export async function viewsOf(
  view: BrainView,
  { page, viewName }: Reading,
  text: string,
  bytesLeft: () => number,
): Promise<{ views?: object[] }> {
  if (page.quarantined || !(isBase(page.path) || mayEmbedBases(text))) return {};
  const { source, path } = page;
  const views = await view.bases({ source, path, text, view: viewName, now: view.now(), bytes: bytesLeft() });
  return views.length > 0 ? { views } : {};
}

/** What an editor would show in the given part of a page beside its own text, within the room that is left. */
export async function shownIn(
  view: BrainView,
  reading: Reading,
  given: Range,
  bytes: number,
): Promise<object> {
  const text = reading.page.text.slice(given.start, given.end);
  const embeds = await embedsOf(view, reading.page, given, mayEmbedBases(text) ? bytes / 2 : bytes);
  return { ...embeds, ...(await viewsOf(view, reading, text, () => bytes - jsonBytes(embeds))) };
}

async function embedsOf(view: BrainView, page: FoundPage, given: Range, bytes: number): Promise<object> {
  if (!MAY_EMBED.test(page.text.slice(given.start, given.end))) return {};
  const found = await view.embeds({ source: page.source, slug: page.slug }, given);
  const heads = fitting(
    found.map(({ link, page: { slug, source } }) => ({
      link,
      slug,
      source_id: source,
      content: '',
      truncated: true,
    })),
    bytes,
    0,
  );
  const texts = found.slice(0, heads.length).map(({ text }) => text);
  const share = evenShare(texts.map(bytesFor), bytes - jsonBytes(heads));
  const embeds = heads.map(({ truncated, ...head }, at) => {
    const content = cutText(texts[at] ?? '', share);
    return { ...head, content, ...(content !== texts[at] && { truncated }) };
  });
  return { ...(embeds.length > 0 && { embeds }), ...(found.length > embeds.length && { more_embeds: true }) };
}
