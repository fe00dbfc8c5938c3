import { z } from 'zod';
import { BODY_BYTES, fitting, jsonBytes } from '../../../brain/answer-size.ts';
import type { Page } from '../../../brain/queries/read.ts';
import { partOf, revisionShown } from '../../../brain/queries/page-part.ts';
import { timestamp } from '../../../brain/timestamp.ts';
import type { BrainView } from '../../../brain/view/view.ts';
import { findSection } from '../../../markdown/sections.ts';
import { defineTool, READS } from '../../tool.ts';
import { offset, slug, sourceId } from './params.ts';
import { QUARANTINE_NOTICE } from './quarantine.ts';

const OUTLINE_HEADINGS = 300;
const HEADING_CHARS = 200;
const FRONTMATTER_BYTES = 10_000;
const TAGS_BYTES = 1000;

/** GBrain's `fuzzy`: a page's title, alias or file name stands for its slug, when only one page has it. */
async function byName(view: BrainView, name: string, source: string | undefined): Promise<Page> {
  const named = (await view.named(name)).filter((page) => page.source === (source ?? page.source));
  const only = named.length === 1 && (await view.find(name, source)).length === 0 ? named[0] : undefined;
  return view.page(only?.slug ?? name, only?.source ?? source);
}

/** Each heading with its offset. A page with too many shows its upper levels. */
function outlineOf({ headings }: Page): { heading: string; offset: number }[] {
  const upTo = (depth: number): Page['headings'] => headings.filter(({ level }) => level <= depth);
  const depth = [6, 5, 4, 3].find((each) => upTo(each).length <= OUTLINE_HEADINGS) ?? 2;
  return upTo(depth)
    .slice(0, OUTLINE_HEADINGS)
    .map(({ level, text, start }) => ({
      heading: `${'#'.repeat(level)} ${text.slice(0, HEADING_CHARS)}`,
      offset: start,
    }));
}

export const getPage = defineTool({
  name: 'get_page',
  title: 'Read a page to edit it',
  description:
    "A page's content, outline and the revision that edits ask for. Pass section for one heading's text, or " +
    'include_content: false for the outline alone. A long page gives next_offset.',
  scope: 'read',
  hints: READS,
  input: z.object({
    slug,
    source_id: sourceId,
    section: z.string().optional().describe('A heading'),
    heading: z.string().optional(),
    offset,
    include_content: z.boolean().optional(),
    fuzzy: z.boolean().optional(),
    include_quarantined: z.boolean().optional(),
  }),
  unlisted: ['heading', 'fuzzy', 'include_quarantined'],
  async run(input, { view }) {
    const page = await (input.fuzzy
      ? byName(view, input.slug, input.source_id)
      : view.page(input.slug, input.source_id, input.include_quarantined));
    const head = {
      ...view.cite(page),
      slug: page.slug,
      source_id: page.source,
      title: page.title,
      type: page.type,
      tags: fitting(page.tags, TAGS_BYTES, 0),
      updated_at: timestamp(page.updatedAt),
      ...(page.quarantined && { quarantined: true, notice: QUARANTINE_NOTICE }),
    };
    if (page.quarantined && page.text === '') return { ...head, content: '' };

    const section = input.section ?? input.heading;
    const { start, end } = section
      ? findSection(page.text, page.headings, section)
      : { start: 0, end: undefined };
    const text = input.include_content === false ? undefined : page.text.slice(start, end);
    const isFirstPart = !section && input.offset === 0;
    // A text that can come whole has the first claim on the room.
    const claimed =
      text !== undefined && jsonBytes(text.slice(0, BODY_BYTES)) <= BODY_BYTES ? jsonBytes(text) : 0;
    const room = Math.min(FRONTMATTER_BYTES, (BODY_BYTES - claimed) / 2);
    const about = isFirstPart && {
      ...(jsonBytes(page.properties) <= room && { frontmatter: page.properties }),
      outline: fitting(outlineOf(page), room, 0),
    };
    const part =
      text === undefined ? undefined : partOf(text, input.offset, claimed || BODY_BYTES - jsonBytes(about));
    return {
      ...head,
      revision: revisionShown(page, part?.text ?? '', start + input.offset),
      ...about,
      ...(part && { content: part.text }),
      ...(part?.nextOffset !== undefined && { next_offset: part.nextOffset }),
    };
  },
});
