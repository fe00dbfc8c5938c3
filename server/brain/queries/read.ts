import { admits, foldPath } from '../../access/fence.ts';
import { AppError } from '../../contract/errors.ts';
import { type FileRow, summaryOf } from '../catalog/catalog.ts';
import type { IndexedSource } from '../catalog/config.ts';
import { statOf } from '../sync/disk.ts';
import { kindOf, pathsOf, slugOf } from '../formats/file-kind.ts';
import { isQuarantined } from '../gate/masks.ts';
import type { Page } from './page-index.ts';
import { detailsOf, type PageText } from '../gate/page-text.ts';
import type { IndexParts } from '../index/parts.ts';
import { isOffLimits } from '../paths.ts';
import type { Sight } from '../gate/sight.ts';
import { scansEnded, sourcesIn } from './filter.ts';
import { realPathWithin } from '../gate/reach.ts';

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
  if (real === null || kindOf(real) !== kindOf(path)) return [];
  await parts.updater.update(source, [real]);
  const file = parts.catalog.at(source.id, real);
  return file ? [{ file, path: foldPath(real) === foldPath(path) ? real : path }] : [];
}

function pageOf(parts: IndexParts, { file, text }: PageText, path: string): Page {
  return {
    ...summaryOf({ ...file, path }),
    ...detailsOf(parts, file),
    text,
    format: kindOf(path) === 'pdf' ? 'pdf' : 'markdown',
    quarantined: isQuarantined(file, parts.sources.get(file.source)),
  };
}

/** The exact spelling, else any letter case, else GBrain's slug: the first that has something in sight. */
async function matchesOf(
  parts: IndexParts,
  sight: Sight,
  slug: string,
  sources: IndexedSource[],
): Promise<Match[]> {
  const paths = pathsOf(slug).filter((path) => slugOf(path) === slug && kindOf(path) !== 'image');
  const isAdmitted = (file: FileRow): boolean => admits(sight.fence, file.source, file.path);
  const isSeen = ({ file }: Match): boolean =>
    sight.shows(file) || (file.state === 'problem' && isAdmitted(file));

  const known = sources.flatMap(({ id }) => parts.catalog.spelledLike(id, paths)).filter(isAdmitted);
  // A page that was private or unreadable when it was indexed may be neither now.
  const withheld = known.filter((file) => file.state === 'private' || file.problem !== null);
  if (withheld.length > 0 && !(await sight.isCurrent(withheld)))
    return matchesOf(parts, sight, slug, sources);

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
  return parts.catalog
    .bySimpleSlug(slug)
    .filter((file) => kindOf(file.path) !== 'image' && sources.some(({ id }) => id === file.source))
    .map(unlinked)
    .filter(isSeen);
}

export async function read(
  parts: IndexParts,
  sight: Sight,
  slug: string,
  sourceId?: string,
): Promise<Page[]> {
  const sources = sourcesIn(parts, sight, sourceId);
  if (kindOf(slug) === 'pdf') await scansEnded(parts, sources);
  for (;;) {
    const matches = await matchesOf(parts, sight, slug, sources);
    const readable = matches.filter(({ file }) => file.problem === null);
    if (matches[0] && readable.length === 0) {
      const message = `This page cannot be read. ${matches[0].file.problem}`;
      throw new AppError('page_unreadable', message, 'Ask the owner to repair the file.');
    }
    const texts = await sight.read(readable.map(({ file }) => file));
    if (texts) return texts.map((text, at) => pageOf(parts, text, readable[at]?.path ?? text.file.path));
  }
}
