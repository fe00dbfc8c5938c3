import type { Catalog, FileRow } from '../catalog/catalog.ts';
import type { Place } from '../catalog/config.ts';
import { type Edge, everything, linksTo, resolveLink, type Shows } from '../catalog/link-graph.ts';
import { backlinkTerms } from '../catalog/terms.ts';
import { isAttachment } from '../formats/table.ts';
import { folderOf } from '../paths.ts';
import type { ClientText } from './client-text.ts';

/** A page that links to an attachment, or embeds it. */
export interface Hold {
  page: FileRow;
  attachment: FileRow;
  /** False for a link in a private row. */
  isInSight: boolean;
}

export interface Holders {
  of(attachment: FileRow): Hold[];
  heldBy(page: FileRow): Hold[];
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
  const kept = new Map<number, Hold[]>();
  /** A file that a client adds cannot take a link away from the attachment that it hides. */
  const isOwners: Shows = (file) => !isAttachment(file.path) || !clientText.hasNamed(file);

  const holdOf = ({ from, to, link: [, start] }: Edge): Hold => ({
    page: from,
    attachment: to,
    isInSight: start !== null,
  });

  function heldBy(page: FileRow): Hold[] {
    return catalog.linksOf(page.id).flatMap((link) => {
      const [target] = link;
      if (!isAttachment(target)) return [];
      const to =
        resolveLink(catalog, isOwners, page, target) ?? resolveLink(catalog, everything, page, target);
      return to && isAttachment(to.path) ? holdOf({ from: page, to, link }) : [];
    });
  }

  function edgesTo(attachment: FileRow): Edge[] {
    if (isOwners(attachment)) return [...linksTo(catalog, isOwners, attachment)];
    const edges = [...linksTo(catalog, everything, attachment)];
    return edges.filter(({ from, link: [target] }) => !resolveLink(catalog, isOwners, from, target));
  }

  return {
    heldBy,
    mayHold(attachments) {
      const paths = attachments.map(({ path }) => path);
      const terms = [...new Set(backlinkTerms(paths, paths))];
      return terms.length === 0 ? [] : catalog.byIds(catalog.idsMatching(terms.join(' OR ')));
    },
    of(attachment) {
      const holds = kept.get(attachment.id) ?? edgesTo(attachment).map(holdOf);
      kept.set(attachment.id, holds);
      return holds;
    },
    madeFrom({ id, source, path }) {
      if (isAttachment(path)) return catalog.spelledLike(source, [`${folderOf(path)}.pdf`]);
      const page = isHighlights(path) ? catalog.byId(id) : undefined;
      return page ? heldBy(page).map(({ attachment }) => attachment) : [];
    },
    forget: ({ id }) => void kept.delete(id),
    clear: () => kept.clear(),
  };
}
