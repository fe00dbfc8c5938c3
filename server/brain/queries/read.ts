import { admits, foldPath } from '../../access/fence.ts';
import { AppError } from '../../contract/errors.ts';
import { type FileRow } from '../catalog/catalog.ts';
import type { IndexedSource } from '../catalog/config.ts';
import { statOf } from '../sync/disk.ts';
import { pathsOf, slugOf } from '../formats/slug.ts';
import { followsItsPages, formatOf, isPage } from '../formats/table.ts';
import type { PageSummary } from '../gate/shown.ts';
import type { Details } from '../catalog/content.ts';
import { detailsOf, NO_DETAILS } from '../gate/page-text.ts';
import type { IndexParts } from './parts.ts';
import { isOffLimits } from '../formats/off-limits.ts';
import { foldName, nameOf } from '../paths.ts';
import type { Sight } from '../gate/sight.ts';
import { isOfSharedFormat } from '../gate/verdict.ts';
import { withCardsNamed } from './cards.ts';
import { scansEnded, sourcesIn } from './filter.ts';
import { realPathWithin } from '../gate/reach.ts';

export interface Page extends PageSummary, Details {
  /** The visible text, as the disk holds it now. For a file that is not Markdown, what its format makes of it. */
  text: string;
  /** Its text and details are then empty, unless they were asked for. */
  quarantined: boolean;
}

export interface ReadOptions {
  source?: string | undefined;
  /** Only an admin may ask for this. */
  includeQuarantined?: boolean | undefined;
}

/** `path` is the file's own, or that of a link which leads to it. */
interface Match {
  file: FileRow;
  path: string;
}

const unlinked = (file: FileRow): Match => ({ file, path: file.path });

/** Finds a file that the catalog lacks: one saved a moment ago, or a link. */
async function lookOnDisk(
  parts: IndexParts,
  sight: Sight,
  source: IndexedSource,
  path: string,
): Promise<Match[]> {
  if (isOffLimits(path) || !statOf(source.folder, path)) return [];
  const real = realPathWithin(sight.fence, source, path);
  if (real === null || formatOf(real) !== formatOf(path)) return [];
  await parts.updater.update(source, [real]);
  const file = parts.catalog.at(source.id, real);
  return file ? [{ file, path: foldPath(real) === foldPath(path) ? real : path }] : [];
}

/** The pages in sight that have this file name, title or alias, whatever its typography. */
export function pagesNamed(
  { catalog }: IndexParts,
  sight: Sight,
  name: string,
  sources: IndexedSource[],
): FileRow[] {
  return catalog
    .byIds(catalog.idsNamed(foldName(name)))
    .filter(
      (file) =>
        file.state !== 'attachment' && sources.some(({ id }) => id === file.source) && sight.shows(file),
    )
    .sort((a, b) => (`${a.source}/${a.path}` < `${b.source}/${b.path}` ? -1 : 1));
}

/** The exact spelling, else any letter case, else any typography, else GBrain's slug: the first that has something in sight. */
async function matchesOf(
  parts: IndexParts,
  sight: Sight,
  slug: string,
  sources: IndexedSource[],
): Promise<Match[]> {
  const paths = pathsOf(slug).filter((path) => slugOf(path) === slug && isPage(path));
  const isAdmitted = (file: FileRow): boolean => admits(sight.fence, file.source, file.path);
  const isSeen = ({ file }: Match): boolean =>
    sight.shows(file) || (file.state === 'problem' && isAdmitted(file) && isOfSharedFormat(parts, file));

  const known = sources.flatMap(({ id }) => parts.catalog.spelledLike(id, paths)).filter(isAdmitted);
  // A page that was private or unreadable when it was indexed may be neither now.
  const withheld = known.filter((file) => file.state === 'private' || file.problem !== null);
  await sight.assertCurrent(withheld);

  const exact: Match[] = [];
  for (const source of sources) {
    for (const path of paths) {
      const file = known.find((each) => each.source === source.id && each.path === path);
      const match = (file ? [unlinked(file)] : await lookOnDisk(parts, sight, source, path)).find(isSeen);
      if (!match) continue;
      exact.push(match);
      break;
    }
  }
  if (exact.length > 0) return exact;
  const alike = known.map(unlinked).filter(isSeen);
  if (alike.length > 0) return alike;
  const retyped = pagesNamed(parts, sight, nameOf(slug), sources).filter(
    ({ path }) => foldName(slugOf(path)) === foldName(slug),
  );
  if (retyped.length > 0) return retyped.map(unlinked);
  return parts.catalog
    .bySimpleSlug(slug)
    .filter((file) => isPage(file.path) && sources.some(({ id }) => id === file.source))
    .map(unlinked)
    .filter(isSeen);
}

/** By exact slug, else by GBrain's simplified one; several when ambiguous. */
export async function read(
  parts: IndexParts,
  sight: Sight,
  slug: string,
  { source, includeQuarantined }: ReadOptions = {},
): Promise<Page[]> {
  const sources = sourcesIn(parts, sight, source);
  if (followsItsPages(slug)) await scansEnded(parts, sources);
  const matches = await matchesOf(parts, sight, slug, sources);
  const readable = matches.filter(({ file }) => file.state !== 'problem' && file.state !== 'attachment');
  if (matches[0] && readable.length === 0) {
    const message = `This page cannot be read. ${matches[0].file.problem}`;
    throw new AppError('page_unreadable', message, 'Ask the owner to repair the file.');
  }
  const texts = await sight.read(
    readable.map(({ file }) => file),
    { willQuote: true },
  );
  const pages: Page[] = [];
  for (const [at, pageText] of texts.entries()) {
    const { file } = pageText;
    const quarantined = sight.isQuarantined(file);
    const summary = { ...sight.summary(file, readable[at]?.path), quarantined };
    if (quarantined && !includeQuarantined) {
      pages.push({ ...summary, ...NO_DETAILS, text: '' });
      continue;
    }
    const details = detailsOf(parts, file);
    pages.push({
      ...summary,
      ...details,
      ...(await withCardsNamed(parts, sight, pageText, details.headings)),
    });
  }
  return pages;
}
