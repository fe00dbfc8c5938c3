// The names that search gives to sections, and by which they can be read and edited.
import { trailReader } from './heading-trails.ts';
import { withoutInlineMarkup } from './inline-markup.ts';
import { oneLine } from './lines.ts';
import type { Heading } from './parsed-page.ts';

const MAX_WRITTEN_CHARS = 300;
const MAX_NAME_CHARS = 80;
/** Most headings are only words with single spaces between them, and need no closer look. */
const MAYBE_MARKUP = /[`\\[*_=^<&]|[^\S ]| {2}|^ /;
const PLACE = / \(#*(\d+) of \d+\)$/;

function plainName({ text }: Heading): string {
  const written = text.slice(0, MAX_WRITTEN_CHARS);
  const plain = MAYBE_MARKUP.test(written)
    ? oneLine(withoutInlineMarkup(written)) || oneLine(written)
    : written;
  return plain.slice(0, MAX_NAME_CHARS).trimEnd().toWellFormed();
}

export const pathOf = (trail: Heading[]): string => trail.map(plainName).join(' > ');

/** A path is in plain text, and may leave out any of a heading's parents. */
function headingsAt(headings: Heading[], path: string): Heading[] {
  const trailAt = trailReader(headings);
  return headings.filter((heading) => {
    const own = plainName(heading);
    if (!path.endsWith(own)) return false;
    let parents = path.slice(0, path.length - own.length);
    for (const parent of trailAt(heading.start).slice(0, -1)) {
      const step = `${plainName(parent)} > `;
      if (parents.startsWith(step)) parents = parents.slice(step.length);
    }
    return parents === '';
  });
}

/** `Part (1 of 2)`, or `Part (#1 of 2)` where a heading is really called that. */
function withPlace(headings: Heading[], path: string, place: number, count: number): string {
  for (let signs = ''; ; signs += '#') {
    const name = `${path} (${signs}${place} of ${count})`;
    const isTaken = headings.some(({ text }) => text === name) || headingsAt(headings, name).length > 0;
    if (!isTaken) return name;
  }
}

/** The path of a trail's last heading, as `Log (2 of 3)` where it fits others too. */
export function uniquePathOf(trail: Heading[], headings: Heading[]): string {
  const [path, own] = [pathOf(trail), trail.at(-1)];
  if (!own) return path;
  const alike = headingsAt(headings, path);
  return alike.length > 1 ? withPlace(headings, path, alike.indexOf(own) + 1, alike.length) : path;
}

export function headingsNamed(headings: Heading[], name: string): Heading[] {
  const named = headingsAt(headings, name);
  const place = Number(PLACE.exec(name)?.[1]);
  if (named.length > 0 || !place) return named;
  const path = name.replace(PLACE, '');
  const alike = headingsAt(headings, path);
  return withPlace(headings, path, place, alike.length) === name ? alike.slice(place - 1, place) : [];
}
