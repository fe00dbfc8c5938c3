import { foldPath, liesIn } from '../../access/fence.ts';
import { AppError } from '../../contract/errors.ts';
import type { State } from '../../state/schema.ts';
import type { Release, StoredSource } from '../../state/sources.ts';
import { slugOf } from '../formats/slug.ts';
import type { Withheld } from './withheld.ts';
import type { FileMove } from '../sync/parts.ts';

/** Leaves out the reasons and the secrets that a file did not have when the owner last saw it listed. */
export function asListed(withheld: Withheld[], listed: Withheld[]): Withheld[] {
  const causesAt = new Map(listed.map(({ path, causes }) => [path, new Set(causes)]));
  return withheld.map((file) => {
    const seen = causesAt.get(file.path);
    return seen ? { ...file, causes: file.causes.filter((cause) => seen.has(cause)) } : file;
  });
}

/** What to save so that a withheld file, or those in a folder, are shared. A page may be named without `.md`. */
export function releasesFor(withheld: Withheld[], typed: string): { files: string[]; releases: Release[] } {
  const isTyped = (path: string): boolean => foldPath(path) === foldPath(typed);
  const exact = withheld.filter(({ path }) => path === typed);
  const named =
    exact.length > 0 ? exact : withheld.filter(({ path }) => isTyped(path) || isTyped(slugOf(path)));
  // Secrets are released a page at a time.
  const inFolder = withheld.filter(({ path, secrets }) => !secrets && typed !== '' && liesIn(typed, path));
  const files = named.length > 0 ? named : inFolder;
  if (files.length === 0) {
    throw new AppError(
      'not_withheld',
      `"${typed}" is not withheld. A private mark or a hidden folder cannot be released.`,
      'Choose a path from: brainstem sources withheld',
    );
  }

  if (files.some(({ causes }) => causes.length === 0)) {
    throw new AppError(
      'not_withheld',
      `What is kept back of "${typed}" has changed since it was listed.`,
      'Look at it again with: brainstem sources withheld',
    );
  }

  const depth = typed.split('/').length;
  const releases = files.flatMap(({ path, causes }) => {
    const slug = named.length > 0 ? slugOf(path) : `${path.split('/', depth).join('/')}/`;
    return causes.map((cause) => ({ slug, cause }));
  });
  const distinct = new Map(releases.map((release) => [JSON.stringify(release), release]));
  return { files: files.map(({ path }) => path), releases: [...distinct.values()] };
}

/** What the owner has released: the slug of a file, or a folder with a slash at its end. */
export function releasedIn({ released }: StoredSource): string[] {
  return [...new Set(released.map(({ slug }) => slug))].filter((slug) => !slug.startsWith('.trash/')).sort();
}

/** Takes back the releases of a file, or of a folder and all in it, and gives their names. */
export function takeBack(source: StoredSource, typed: string): string[] {
  const [asFile, asFolder] = [foldPath(slugOf(typed)), foldPath(`${typed}/`)];
  const names = releasedIn(source).filter(
    (slug) => foldPath(slug) === asFile || foldPath(slug).startsWith(asFolder),
  );
  const own = source.released.filter(({ slug }) => names.includes(slug));
  const above = source.released.filter(
    ({ slug }) => slug.endsWith('/') && !names.includes(slug) && asFolder.startsWith(foldPath(slug)),
  );
  if (above[0] && own.every(({ cause }) => above.some((folder) => folder.cause === cause))) {
    throw new AppError(
      'not_released',
      `"${typed}" lies under the release of the folder "${above[0].slug}". Nothing was changed.`,
      "Take back that folder's release, and then release the files that may be shared.",
    );
  }
  if (names.length === 0) {
    throw new AppError(
      'not_released',
      `"${typed}" was not released by that name.`,
      'Choose a path from: brainstem sources released',
    );
  }
  source.released = source.released.filter(({ slug }) => !names.includes(slug));
  return names;
}

/** A released file stays released under its new name. */
export function moveReleases({ sources }: State, moves: FileMove[]): void {
  const newSlugs = new Map(moves.map(([source, from, to]) => [`${source}/${slugOf(from)}`, slugOf(to)]));
  for (const { id, released } of sources) {
    for (const release of released) release.slug = newSlugs.get(`${id}/${release.slug}`) ?? release.slug;
  }
}
