import { foldPath } from '../../access/fence.ts';
import type { FileRow } from '../catalog/catalog.ts';
import { isUnseen, type StoredLink } from '../catalog/content.ts';
import { backlinkLeads, everything, resolveLink, type Shows } from '../catalog/link-graph.ts';
import type { CatalogParts } from '../catalog/parts.ts';
import { backlinkTerms } from '../catalog/terms.ts';
import { foldedNameOf, namesMeantBy, slugOf } from '../formats/slug.ts';
import { followsItsPages, isAttachment, namesDrawing } from '../formats/table.ts';
import { folderOf, nameOf } from '../paths.ts';
import type { ClientText } from './client-text.ts';
import { idsWithin } from './places.ts';

/**
 * A page that links to an attachment, or embeds it. Here a drawing counts as one. A PDF also holds what Logseq made
 * from it: its page of highlights, and the images that were clipped from it.
 */
export interface Hold {
  page: FileRow;
  attachment: FileRow;
  /** The link as it is written. */
  target: string;
  /** False for a link in a private row. */
  isInSight: boolean;
  /** True for a link that no move rewrites, such as `banner: x.png`. */
  isLoose: boolean;
}

export interface Holders {
  of(attachment: FileRow): Hold[];
  /** With `names`, only the holds on files that have one of these folded names. */
  heldBy(page: FileRow, names?: Set<string>): Hold[];
  /** The attachments that these pages hold, through any number of drawings and PDFs. */
  below(pages: FileRow[]): FileRow[];
  /** The pages that have a link with the name of one of these files, and the PDFs that these were made from. */
  mayHold(files: FileRow[]): FileRow[];
  /** A link to the attachment may have come, gone or changed. */
  forget(attachment: FileRow): void;
  clear(): void;
}

export const isPdf = (path: string): boolean => /\.pdf$/i.test(path);
const isHighlights = (path: string): boolean => /(?:^|\/)hls__[^/]*$/.test(path) && !isAttachment(path);
/** Logseq keeps the images that were clipped from `assets/a.pdf` in `assets/a/`. */
const pdfAbove = (path: string): string => `${folderOf(path)}.pdf`;
const isClipOf = (pdf: string, path: string): boolean => foldPath(pdfAbove(path)) === foldPath(pdf);
const madeHold = (pdf: FileRow, made: FileRow): Hold => ({
  page: pdf,
  attachment: made,
  target: made.path,
  isInSight: true,
  isLoose: false,
});

/** Whether a hold is sure to outlast a client's move. `newPaths` are those of all the files that move. */
export function outlasts({ page, attachment, isLoose }: Hold, newPaths: Map<string, string>): boolean {
  const [pageAt, at] = [newPaths.get(page.path), newPaths.get(attachment.path)];
  const path = at ?? attachment.path;
  if (isHighlights(attachment.path)) return nameOf(path) === nameOf(attachment.path);
  if (isPdf(page.path)) return isClipOf(pageAt ?? page.path, path);
  return isLoose ? at !== undefined && pageAt !== undefined : followsItsPages(path);
}

export function createHolders(parts: CatalogParts, clientText: ClientText): Holders {
  const { catalog } = parts;
  /** By name: the same pages must be read for every `image.png`, so they are read once for all. */
  const kept = new Map<string, Hold[]>();
  /** A file that a client adds cannot take a link away from the attachment that it hides. */
  const isOwners: Shows = (file) => !followsItsPages(file.path) || !clientText.hasNamed(file);

  function holdsAmong(page: FileRow, links: StoredLink[]): Hold[] {
    const distinct = new Map(links.map((link) => [`${isUnseen(link)} ${link[0]}`, link]));
    return [...distinct.values()].flatMap((link) => {
      const [target, start] = link;
      const [owners, nearest] = [isOwners, everything].map((shows) =>
        resolveLink(catalog, shows, page, target),
      );
      // One of the owner's that a client has only moved may be the one that is meant.
      const isRival = nearest && nearest.id !== owners?.id && (!owners || clientText.hasOnlyMoved(nearest));
      const isHeld = ({ path }: FileRow): boolean =>
        isAttachment(path) || (namesDrawing(path) && namesDrawing(target));
      // Obsidian looks from the top before it looks beside the page.
      const atTop = catalog
        .spelledLike(page.source, [target])
        .filter((file) => file.id !== owners?.id && isOwners(file));
      return [owners, isRival ? nearest : undefined, ...atTop].flatMap((attachment) => {
        if (!attachment || !isHeld(attachment)) return [];
        const isLoose = start === null || atTop.includes(attachment);
        return { page, attachment, target, isInSight: !isUnseen(link), isLoose };
      });
    });
  }

  function holdsInLinksOf(page: FileRow, names?: Set<string>): Hold[] {
    const isWanted = ([target]: StoredLink): boolean =>
      followsItsPages(target) && (!names || namesMeantBy(target).some((name) => names.has(name)));
    const links = catalog.linksOf(page.id).filter(isWanted);
    if (links.length === 0) return [];
    const inUse = new Set(catalog.namesInUse(links.flatMap(([target]) => namesMeantBy(target))));
    return holdsAmong(
      page,
      links.filter(([target]) => namesMeantBy(target).some((name) => inUse.has(name))),
    );
  }

  function holdsOnNamesakes(attachment: FileRow): Hold[] {
    const namesakes = catalog.byIds(catalog.idsNamed(foldedNameOf(attachment.path)));
    const { ids, mayLeadThere } = backlinkLeads(catalog, attachment, ...namesakes);
    return catalog
      .byIds(ids)
      .flatMap((page) => holdsAmong(page, catalog.linksOf(page.id).filter(mayLeadThere)));
  }

  function holdsByLinkOn(attachment: FileRow): Hold[] {
    if (!followsItsPages(attachment.path)) return [];
    const name = foldedNameOf(attachment.path);
    const holds = kept.get(name) ?? holdsOnNamesakes(attachment);
    kept.set(name, holds);
    return holds.filter((hold) => hold.attachment.id === attachment.id);
  }

  /** A client could otherwise link such a page to a guess, and learn from its vanishing that the PDF exists. */
  const isOwnersHighlights = (page: FileRow): boolean =>
    isHighlights(page.path) && (!clientText.hasNamed(page) || clientText.hasOnlyMoved(page));

  function madeFrom(file: FileRow): FileRow[] {
    if (isAttachment(file.path)) return catalog.spelledLike(file.source, [pdfAbove(file.path)]);
    const links = isOwnersHighlights(file) ? holdsInLinksOf(file) : [];
    return links.map(({ attachment }) => attachment).filter(({ path }) => isPdf(path));
  }

  function madeInto(pdf: FileRow): FileRow[] {
    const folder = { source: pdf.source, path: pdf.path.replace(/\.pdf$/i, '') };
    const ids = idsWithin(parts, folder, 'is_attachment');
    const clips = catalog.byIds(ids).filter(({ path }) => isClipOf(pdf.path, path));
    return [
      ...clips,
      ...holdsByLinkOn(pdf)
        .map(({ page }) => page)
        .filter(isOwnersHighlights),
    ];
  }

  function heldBy(page: FileRow, names?: Set<string>): Hold[] {
    const links = page.state === 'attachment' ? [] : holdsInLinksOf(page, names);
    const made = isPdf(page.path)
      ? madeInto(page).filter((file) => !names || names.has(foldedNameOf(file.path)))
      : [];
    return [...links, ...made.map((file) => madeHold(page, file))];
  }

  return {
    heldBy,
    of: (file) => [...holdsByLinkOn(file), ...madeFrom(file).map((pdf) => madeHold(pdf, file))],
    below(pages) {
      const attachmentsOf = (page: FileRow): FileRow[] => heldBy(page).map(({ attachment }) => attachment);
      const found = new Map(pages.flatMap(attachmentsOf).map((file) => [file.id, file]));
      for (const file of found.values()) for (const each of attachmentsOf(file)) found.set(each.id, each);
      return [...found.values()];
    },
    mayHold(files) {
      const paths = files.filter(({ path }) => followsItsPages(path)).map(({ path }) => slugOf(path));
      const ids = paths.length === 0 ? [] : catalog.idsMatching(backlinkTerms(paths, paths).join(' OR '));
      return catalog.byIds([...new Set([...ids, ...files.flatMap(madeFrom).map(({ id }) => id)])]);
    },
    forget: (attachment) => void kept.delete(foldedNameOf(attachment.path)),
    clear: () => kept.clear(),
  };
}
