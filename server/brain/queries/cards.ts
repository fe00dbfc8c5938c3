import type { Heading } from '../../markdown/parsed-page.ts';
import { type Splice, splice } from '../../markdown/splice.ts';
import type { FileRow } from '../catalog/catalog.ts';
import { resolveLink } from '../catalog/link-graph.ts';
import { CARD, UNNAMED } from '../formats/format.ts';
import { slugOf } from '../formats/slug.ts';
import { isFurther } from '../formats/table.ts';
import type { PageText } from '../gate/page-text.ts';
import type { Sight } from '../gate/sight.ts';
import { takingTurns } from '../sync/walk.ts';
import type { IndexParts } from './parts.ts';

/** Where the headings lie once the names are in. Both lists are in the text's order. */
function shifted(headings: Heading[], names: Splice[]): Heading[] {
  let [passed, shift] = [0, 0];
  return headings.map((heading) => {
    for (let name = names[passed]; name && name.start < heading.start; name = names[++passed])
      shift += name.insert.length - UNNAMED.length;
    return { ...heading, start: heading.start + shift, end: heading.end + shift };
  });
}

/** A page's text with a link on each card whose file is in sight. Any other card stays unnamed. */
export async function withCardsNamed(
  { catalog }: IndexParts,
  sight: Sight,
  { file, text }: PageText,
  headings: Heading[] = [],
): Promise<{ text: string; headings: Heading[] }> {
  if (!isFurther(file.path)) return { text, headings };
  const turn = takingTurns();
  const shown = new Map<string, FileRow | undefined>();
  const names: Splice[] = [];
  for (const [target, start, type] of catalog.linksOf(file.id)) {
    if (type !== CARD || start === null || !text.startsWith(UNNAMED, start)) continue;
    await turn();
    if (!shown.has(target)) shown.set(target, resolveLink(catalog, sight.shows, file, target));
    const to = shown.get(target);
    if (to) names.push({ start, end: start + UNNAMED.length, insert: `[[${slugOf(to.path)}]]` });
  }
  const files = [...shown.values()].filter((each) => each !== undefined);
  await sight.confirm(files);
  for (const each of files) sight.record(each, 'name');
  return { text: splice(text, names), headings: shifted(headings, names) };
}
