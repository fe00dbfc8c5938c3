import { foldPath, isWithin } from '../../access/fence.ts';
import { simplifiedSlug } from '../../markdown/simplified-slug.ts';
import type { Catalog, FileRow } from './catalog.ts';
import type { Place } from './config.ts';
import type { StoredLink } from './content.ts';
import { foldedNameOf, namesMeantBy, pathsOf, slugOf, SOURCE_PREFIX } from '../formats/slug.ts';
import { formatOf, isAttachment } from '../formats/table.ts';
import { folderOf, nameOf, pathIn } from '../paths.ts';
import { backlinkTerms, spelledPath } from './terms.ts';

/** The files that exist for whoever asks. A link resolves as if there were no others. */
export type Shows = (file: FileRow) => boolean;
export const everything: Shows = () => true;

export interface Edge {
  from: FileRow;
  to: FileRow;
  link: StoredLink;
}

const byLength = (a: FileRow, b: FileRow): number =>
  a.path.length - b.path.length || (a.path < b.path ? -1 : 1);

/** Those in the linking page's folder or below come first, and then the shortest path. */
function nearest(files: FileRow[], fromPath: string): FileRow | undefined {
  const folder = folderOf(fromPath);
  const sorted = files.sort(byLength);
  return sorted.find(({ path }) => isWithin(folder, path)) ?? sorted[0];
}

/** The file that a link leads to. No note named `scan.png` takes the image's embeds, which are what hides it. */
export function resolveLink(
  catalog: Catalog,
  shows: Shows,
  from: Place,
  target: string,
): FileRow | undefined {
  const showsAttachment: Shows = (file) => isAttachment(file.path) && shows(file);
  return (
    (isAttachment(target) ? findTarget(catalog, showsAttachment, from, target) : undefined) ??
    findTarget(catalog, shows, from, target)
  );
}

/** As Obsidian finds it, else by GBrain's slug, else by title or alias as Logseq does. */
function findTarget(catalog: Catalog, shows: Shows, from: Place, target: string): FileRow | undefined {
  const { source } = from;
  const usable = (files: FileRow[]): FileRow[] =>
    files.filter((file) => file.source === source && shows(file));

  function atPath(slug: string): FileRow | undefined {
    const paths = pathsOf(slug);
    const files = usable(catalog.spelledLike(source, paths));
    return files.find(({ path }) => paths.includes(path)) ?? files[0];
  }

  function bySimpleSlug(slug: string): FileRow | undefined {
    const files = usable(catalog.bySimpleSlug(slugOf(slug)));
    return files.length === 1 ? files[0] : undefined;
  }

  function byEndOfPath(): FileRow | undefined {
    const endings = pathsOf(target).map((path) => foldPath(`/${path}`));
    return nearest(usable(catalog.endingIn(slugOf(nameOf(target)), endings)), from.path);
  }

  function inOtherSource(): FileRow | undefined {
    const [, other] = SOURCE_PREFIX.exec(target) ?? [];
    if (!other) return undefined;
    return resolveLink(catalog, shows, { source: other, path: '' }, target.replace(SOURCE_PREFIX, '/'));
  }

  const spelled = spelledPath(from.path, target);
  if (spelled !== null) return atPath(spelled) ?? bySimpleSlug(spelled);
  if (target === '') return undefined;
  const sibling = pathIn(folderOf(from.path), target);
  return (
    // With an extension it is most likely a Markdown link, and those are relative.
    (formatOf(target) ? atPath(sibling) : undefined) ??
    atPath(target) ??
    byEndOfPath() ??
    bySimpleSlug(target) ??
    nearest(
      usable(catalog.byIds(catalog.idsNamed(target))).filter(({ state }) => state !== 'attachment'),
      from.path,
    ) ??
    inOtherSource()
  );
}

export function* linksFrom(
  catalog: Catalog,
  shows: Shows,
  from: FileRow,
  wanted: (link: StoredLink) => boolean = () => true,
): Generator<Edge> {
  const resolved = new Map<string, FileRow | undefined>();
  for (const link of catalog.linksOf(from.id).filter(wanted)) {
    const [target] = link;
    if (!resolved.has(target)) resolved.set(target, resolveLink(catalog, shows, from, target));
    const to = resolved.get(target);
    if (to) yield { from, to, link };
  }
}

/** The pages that may link to one of these files, and a test for which of their links may. */
export function backlinkLeads(
  catalog: Catalog,
  ...targets: FileRow[]
): { ids: number[]; mayLeadThere: (link: StoredLink) => boolean } {
  const slugs = targets.flatMap(({ path }) => [slugOf(path), simplifiedSlug(path)]);
  const names = [...slugs, ...targets.flatMap(({ id }) => catalog.namesOf(id))];
  const folded = new Set(names.map(foldedNameOf));
  return {
    ids: catalog.idsMatching(backlinkTerms(slugs, names).join(' OR ')),
    mayLeadThere: ([target]) => namesMeantBy(target).some((name) => folded.has(name)),
  };
}

/** `among` spares reading the pages that could not be shown anyway. */
export function* linksTo(
  catalog: Catalog,
  shows: Shows,
  to: FileRow,
  among: (ids: number[]) => number[],
): Generator<Edge> {
  const { ids, mayLeadThere } = backlinkLeads(catalog, to);
  for (const id of among(ids)) {
    const from = catalog.byId(id);
    if (!from || !shows(from)) continue;
    for (const edge of linksFrom(catalog, shows, from, mayLeadThere)) if (edge.to.id === to.id) yield edge;
  }
}

export function isInVisibleText({ link: [, start] }: Edge): boolean {
  return start !== null;
}
