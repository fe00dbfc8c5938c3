import type { Catalog, FileRow } from '../catalog/catalog.ts';
import type { Place } from '../catalog/config.ts';
import { isUnseen, type StoredLink } from '../catalog/content.ts';
import { backlinkLeads, everything, resolveLink, type Shows } from '../catalog/link-graph.ts';
import { backlinkTerms } from '../catalog/terms.ts';
import { foldedNameOf, namesMeantBy, slugOf } from '../formats/slug.ts';
import { followsItsPages, isAttachment, namesDrawing } from '../formats/table.ts';
import { folderOf } from '../paths.ts';
import type { ClientText } from './client-text.ts';

/** A page that links to an attachment, or embeds it. Here a drawing counts as one. */
export interface Hold {
  page: FileRow;
  attachment: FileRow;
  /** False for a link in a private row. */
  isInSight: boolean;
}

export interface Holders {
  of(attachment: FileRow): Hold[];
  heldBy(page: FileRow): Hold[];
  /** The attachments that these pages hold, through any number of drawings. */
  below(pages: FileRow[]): FileRow[];
  /** The pages that have a link with the name of one of these. */
  mayHold(attachments: FileRow[]): FileRow[];
  /** The PDFs that a file was made from, as Logseq's page of highlights and its clipped images are. */
  madeFrom(file: Place & { id: number }): FileRow[];
  /** A link to the attachment may have come, gone or changed. */
  forget(attachment: FileRow): void;
  clear(): void;
}

export const isHighlights = (path: string): boolean => /(?:^|\/)hls__[^/]*$/.test(path);

export function createHolders(catalog: Catalog, clientText: ClientText): Holders {
  /** By name: the same pages must be read for every `image.png`, so they are read once for all. */
  const kept = new Map<string, Hold[]>();
  /** A file that a client adds cannot take a link away from the attachment that it hides. */
  const isOwners: Shows = (file) => !followsItsPages(file.path) || !clientText.hasNamed(file);

  function holdsAmong(page: FileRow, links: StoredLink[]): Hold[] {
    const distinct = new Map(links.map((link) => [`${isUnseen(link)} ${link[0]}`, link]));
    return [...distinct.values()].flatMap((link) => {
      const [target] = link;
      const [owners, nearest] = [isOwners, everything].map((shows) =>
        resolveLink(catalog, shows, page, target),
      );
      // One of the owner's that a client has only moved may be the one that is meant.
      const isRival = nearest && nearest.id !== owners?.id && (!owners || clientText.hasOnlyMoved(nearest));
      const isHeld = ({ path }: FileRow): boolean =>
        isAttachment(path) || (namesDrawing(path) && namesDrawing(target));
      return [owners, isRival ? nearest : undefined].flatMap((attachment) =>
        attachment && isHeld(attachment) ? { page, attachment, isInSight: !isUnseen(link) } : [],
      );
    });
  }

  function heldBy(page: FileRow): Hold[] {
    const links = catalog.linksOf(page.id).filter(([target]) => followsItsPages(target));
    if (links.length === 0) return [];
    const inUse = new Set(catalog.namesInUse(links.flatMap(([target]) => namesMeantBy(target))));
    return holdsAmong(
      page,
      links.filter(([target]) => namesMeantBy(target).some((name) => inUse.has(name))),
    );
  }

  function holdsOnNamesakes(attachment: FileRow): Hold[] {
    const namesakes = catalog.byIds(catalog.idsNamed(keyOf(attachment)));
    const { ids, mayLeadThere } = backlinkLeads(catalog, attachment, ...namesakes);
    return catalog
      .byIds(ids)
      .flatMap((page) => holdsAmong(page, catalog.linksOf(page.id).filter(mayLeadThere)));
  }

  const keyOf = ({ path }: FileRow): string => foldedNameOf(path);

  return {
    heldBy,
    below(pages) {
      const attachmentsOf = (page: FileRow): FileRow[] =>
        page.state === 'attachment' ? [] : heldBy(page).map(({ attachment }) => attachment);
      const found = new Map(pages.flatMap(attachmentsOf).map((file) => [file.id, file]));
      for (const file of found.values()) for (const each of attachmentsOf(file)) found.set(each.id, each);
      return [...found.values()];
    },
    mayHold(attachments) {
      const paths = attachments.map(({ path }) => slugOf(path));
      return paths.length === 0
        ? []
        : catalog.byIds(catalog.idsMatching(backlinkTerms(paths, paths).join(' OR ')));
    },
    of(attachment) {
      const holds = kept.get(keyOf(attachment)) ?? holdsOnNamesakes(attachment);
      kept.set(keyOf(attachment), holds);
      return holds.filter((hold) => hold.attachment.id === attachment.id);
    },
    madeFrom({ id, source, path }) {
      // Logseq keeps the images that were clipped from `assets/a.pdf` in `assets/a/`.
      if (isAttachment(path)) return catalog.spelledLike(source, [`${folderOf(path)}.pdf`]);
      const page = isHighlights(path) ? catalog.byId(id) : undefined;
      return page ? heldBy(page).map(({ attachment }) => attachment) : [];
    },
    forget: (attachment) => void kept.delete(keyOf(attachment)),
    clear: () => kept.clear(),
  };
}
