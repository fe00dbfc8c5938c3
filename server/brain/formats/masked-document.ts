import type { Range } from '../../markdown/parsed-page.ts';
import { maskSecrets } from '../../markdown/secrets/mask.ts';
import type { Splice } from '../../markdown/splice.ts';
import type { Document, Origin } from './format.ts';

/** Gives each range's place in the masked text, and whether a secret lies in it. */
function moved<Item extends Range>(items: Item[], splices: Splice[]): { item: Item; isTouched: boolean }[] {
  const growth = ({ start, end, insert }: Splice): number => insert.length - (end - start);
  let [passed, shift] = [0, 0];
  return items
    .toSorted((a, b) => a.start - b.start)
    .map((item) => {
      for (let next; (next = splices[passed]) && next.end <= item.start; passed++) shift += growth(next);
      let [at, endShift] = [passed, shift];
      for (let next; (next = splices[at]) && next.start < item.end; at++) endShift += growth(next);
      const start = Math.min(item.start, splices[passed]?.start ?? Infinity) + shift;
      return { item: { ...item, start, end: item.end + endShift }, isTouched: at > passed };
    });
}

/** Masks the secrets of any format but Markdown, which masks its text before it parses it. */
export function maskedDocument(document: Document, { isReleased }: Origin): Document {
  const title = maskSecrets(document.title, isReleased);
  if (document.isMasked)
    return { ...document, secrets: [...document.secrets, ...title.secrets], title: title.text };

  const { text, splices, secrets } = maskSecrets(document.text, isReleased);
  const found = { secrets: [...document.secrets, ...secrets, ...title.secrets], title: title.text };
  if (splices.length === 0) return { ...document, ...found };

  const headings = moved(document.headings, splices).map(({ item, isTouched }) =>
    isTouched ? { ...item, text: text.slice(item.start, item.end).replace(/^[#*]+ +/, '') } : item,
  );
  const links = moved(document.links, splices).flatMap(({ item, isTouched }) => (isTouched ? [] : [item]));
  return { ...document, ...found, text, headings, links, isVerbatim: false };
}
