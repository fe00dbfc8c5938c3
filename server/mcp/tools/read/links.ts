import { z } from 'zod';
import { BODY_BYTES, fitting, jsonBytes } from '../../../brain/answer-size.ts';
import { mediaTypeOf } from '../../../brain/formats/table.ts';
import type { LinkRow, Links } from '../../../brain/queries/links.ts';
import { atMostOne, pageNotFoundBy } from '../../../brain/queries/refusals.ts';
import type { BrainView } from '../../../brain/view/view.ts';
import type { Slice } from '../../../brain/catalog/page-filter.ts';
import { namedPage } from '../../../markdown/named-page.ts';
import { defineTool, READS } from '../../tool.ts';
import { limit, offset, slug, sourceId } from './params.ts';
import { listOf } from './rows.ts';

const Input = z.object({ slug, source_id: sourceId, limit: limit(50, 200), offset });
type Input = z.output<typeof Input>;

const UNRESOLVED_BYTES = 3000;

const oneMore = ({ offset, limit }: Slice): Slice => ({ offset, limit: limit + 1 });

function linkRow({ from, to, type, context }: LinkRow, other: LinkRow['to']): object {
  return {
    from_slug: from.slug,
    to_slug: to.slug,
    source_id: other.source,
    title: other.title,
    link_type: type,
    context,
  };
}

export const getLinks = defineTool({
  name: 'get_links',
  title: 'List links from a page',
  description: 'The pages that this page links to, and as unresolved the names that lead nowhere.',
  scope: 'read',
  hints: READS,
  input: Input,
  unlisted: ['limit'],
  async run(input, { view }) {
    const { source, slug } = await view.page(input.slug, input.source_id);
    const links = await view.links({ source, slug }, oneMore(input));
    const list = await listOf(
      input,
      () => links,
      (link) => linkRow(link, link.to),
    );
    const unresolved = fitting(
      links.unresolved,
      UNRESOLVED_BYTES + Math.max(0, BODY_BYTES - jsonBytes(list)),
      0,
    );
    const isCut = unresolved.length < links.unresolvedCount;
    return { ...list, unresolved, ...(isCut && { unresolved_total: links.unresolvedCount }) };
  },
});

async function backlinksOf(view: BrainView, input: Input): Promise<Links> {
  const page = atMostOne(await view.find(input.slug, input.source_id));
  if (page)
    return view.backlinks({ source: page.source, slug: page.slug }, oneMore(input), { anchor: page.anchor });
  const toName = await view.linksToName(input.slug, input.source_id, oneMore(input));
  if (toName.total > 0) return toName;
  const { target } = namedPage(input.slug);
  if (!mediaTypeOf(target)) throw await pageNotFoundBy(input.slug, view.named);
  const image = await view.attachment(target, input.source_id);
  return view.backlinks({ source: image.source, slug: image.path }, oneMore(input));
}

export const getBacklinks = defineTool({
  name: 'get_backlinks',
  title: 'List links to a page',
  description:
    'The pages that link to this page, each with the words around its link. The page need not exist, and may be an image.',
  scope: 'read',
  hints: READS,
  input: Input,
  unlisted: ['limit'],
  async run(input, { view }) {
    const links = await backlinksOf(view, input);
    const hint = 'No page links to it. grep for its name finds mentions that are not links.';
    const list = await listOf(
      input,
      () => links,
      (link) => linkRow(link, link.from),
      hint,
    );
    return { ...list, ...(!links.isTotalExact && { total_is_minimum: true }) };
  },
});
