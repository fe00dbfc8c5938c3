import type { PageKey } from '../../contract/calls/activity.ts';
import { rangeAt } from '../../markdown/anchors.ts';
import { isBlockRef } from '../../markdown/block-refs.ts';
import { isBase } from '../../markdown/embedded-bases.ts';
import { namedPage } from '../../markdown/named-page.ts';
import type { Range } from '../../markdown/parsed-page.ts';
import { BODY_BYTES } from '../answer-size.ts';
import type { StoredLink } from '../catalog/content.ts';
import { resolveLink } from '../catalog/link-graph.ts';
import { CARD, UNNAMED } from '../formats/format.ts';
import { isAttachment } from '../formats/table.ts';
import { detailsOf } from '../gate/page-text.ts';
import type { PageSummary } from '../gate/shown.ts';
import type { Sight } from '../gate/sight.ts';
import { takingTurns } from '../sync/walk.ts';
import { pageAt } from './links.ts';
import type { IndexParts } from './parts.ts';

export interface Embed {
  /** As it is written. */
  link: string;
  page: PageSummary;
  /** The page, section or block, as far as an answer could hold it. */
  text: string;
}

const MOST_EMBEDS = 50;
const REACH_CHARS = 1000;
/** Found in any text that embeds something. */
export const MAY_EMBED = /!\[\[|\{\{embed |\(\([\da-f]{8}-|\.md\)/i;

/** How a link is written, if an editor shows its page in its place. */
function asEmbed(text: string, [target, start, type, isEmbed]: StoredLink): string | undefined {
  if (start === null || (type === CARD && text.startsWith(UNNAMED, start))) return undefined;
  const before = text.slice(Math.max(0, start - '{{embed [['.length), start);
  if (isBlockRef(target)) return before.endsWith('{{embed ') ? `{{embed ${target}}}` : target;
  if (before === '{{embed [[') return `{{embed [[${target}]]}}`;
  if (!isEmbed) return undefined;
  const [inside] = text.slice(start, start + REACH_CHARS).split(']]', 1);
  return before.trimEnd().endsWith('[[') ? `![[${inside}]]` : `![](${target})`;
}

/** The pages, sections and blocks that a part of a page embeds. What those embed in turn is not followed. */
export async function embeds(parts: IndexParts, sight: Sight, key: PageKey, part: Range): Promise<Embed[]> {
  const { catalog } = parts;
  const from = pageAt(catalog, sight, key);
  const [own] = from && !sight.isQuarantined(from) ? await sight.read([from], { willQuote: true }) : [];
  if (!own) return [];

  const turn = takingTurns();
  const found: Embed[] = [];
  const met = new Set<string>();
  for (const stored of catalog.linksOf(own.file.id)) {
    const [target, start] = stored;
    const link = start !== null && start >= part.start && start < part.end && asEmbed(own.text, stored);
    if (!link || met.has(link) || found.length === MOST_EMBEDS) continue;
    met.add(link);
    await turn();
    const file = resolveLink(catalog, sight.shows, own.file, target);
    if (!file || isAttachment(file.path) || isBase(file.path) || sight.isQuarantined(file)) continue;
    const [{ text } = { text: '' }] = await sight.read([file], { willQuote: true });
    const { anchor } = namedPage(link);
    // Logseq shows a block's children only where the block is embedded, and not where it is referred to.
    const range = anchor
      ? rangeAt({ text, headings: detailsOf(parts, file).headings }, anchor, !isBlockRef(link))
      : { start: 0, end: text.length };
    if (!range) continue;
    const embedded = text.slice(range.start, range.end).slice(0, BODY_BYTES);
    sight.quote(file, embedded, embedded === text);
    found.push({ link, page: sight.summary(file), text: embedded });
  }
  return found;
}
