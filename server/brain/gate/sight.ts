import { admits, type Fence } from '../../access/fence.ts';
import type { Mask } from '../search/engine.ts';
import type { FileRow } from '../catalog/catalog.ts';
import { plainFiles, stampOf } from '../sync/disk.ts';
import { kindOf } from '../formats/file-kind.ts';
import { type Edge, everything, isInVisibleText, linksTo } from '../catalog/link-graph.ts';
import type { Purpose } from './masks.ts';
import { type PageText, textOf } from './page-text.ts';
import type { IndexParts } from '../index/parts.ts';

/** A file that changes again each time that it is read is left out after this many tries. */
const TRIES = 5;

/** What one call may see. The catalog proposes; the disk has the last word. */
export interface Sight {
  /** Without the sources that are unplugged. */
  readonly fence: Fence;
  /** Whether the file exists for this caller, as far as the catalog knows. */
  shows: (file: FileRow) => boolean;
  /** The pages to choose from. It must not be changed. */
  mask(purpose: Purpose, within?: Fence): Mask;
  /** False when any of these has changed on the disk; the catalog has then been corrected. */
  isCurrent(files: FileRow[]): Promise<boolean>;
  /**
   * True when the disk agrees that these may be shown as they are. Otherwise the catalog has been
   * corrected, or the files left out of this sight, and the caller must choose again.
   */
  confirm(files: FileRow[]): Promise<boolean>;
  /** As `confirm`, giving each page's text, or null. */
  read(files: FileRow[]): Promise<PageText[] | null>;
}

const keyOf = ({ source, path }: FileRow): string => `${source}/${path}`;

export function sightOf(parts: IndexParts, granted: Fence): Sight {
  const { sources, catalog, masks, updater, scanners } = parts;
  const fence = granted.filter(({ source }) => {
    const indexed = sources.get(source);
    return indexed !== undefined && updater.isAvailable(indexed);
  });
  const leftOut = new Set<number>();
  const updates = new Map<string, number>();

  const isOpen = (file: FileRow): boolean =>
    file.state !== 'private' && file.state !== 'problem' && admits(fence, file.source, file.path);

  const embedsOf = (file: FileRow): Edge[] =>
    kindOf(file.path) === 'markdown'
      ? []
      : [...linksTo(catalog, everything, file)].filter(({ link: [, , , embed] }) => embed);

  function shows(file: FileRow): boolean {
    if (!isOpen(file) || leftOut.has(file.id)) return false;
    if (kindOf(file.path) === 'markdown') return true;
    // Until every page has been read, a hidden one that embeds this file may be among the rest.
    if (!scanners.get(file.source)?.hasCaughtUp()) return false;
    return embedsOf(file).every((edge) => isOpen(edge.from) && isInVisibleText(edge));
  }

  async function update(files: FileRow[]): Promise<void> {
    for (const file of files) {
      const tries = (updates.get(keyOf(file)) ?? 0) + 1;
      updates.set(keyOf(file), tries);
      if (tries > TRIES) leftOut.add(file.id);
    }
    for (const source of sources.values()) {
      const paths = files.filter((file) => file.source === source.id).map(({ path }) => path);
      if (paths.length > 0) await updater.update(source, paths);
    }
  }

  async function isCurrent(files: FileRow[]): Promise<boolean> {
    const disks = new Map([...sources.values()].map(({ id, folder }) => [id, plainFiles(folder)]));
    const stale = files.filter((file) => {
      const stats = disks.get(file.source)?.(file.path);
      return (!stats || stampOf(stats) !== file.stamp) && !updates.has(keyOf(file));
    });
    if (stale.length > 0) await update(stale);
    return stale.length === 0;
  }

  async function confirm(files: FileRow[]): Promise<boolean> {
    if (!(await isCurrent([...files, ...files.flatMap(embedsOf).map(({ from }) => from)]))) return false;
    const hidden = files.filter((file) => !shows(file));
    for (const { id } of hidden) leftOut.add(id);
    return hidden.length === 0;
  }

  return {
    fence,
    shows,
    isCurrent,
    confirm,

    mask(purpose, within = fence) {
      const shared = masks.of(within, purpose);
      if (leftOut.size === 0) return shared;
      const mask = shared.slice();
      for (const id of leftOut) mask[id] = 0;
      return mask;
    },
    async read(files) {
      if (!(await confirm(files))) return null;
      const texts = files.map((file) => textOf(parts, file));
      if (texts.every((text) => text !== null)) return texts;
      await update(files.filter((_, at) => !texts[at]));
      return null;
    },
  };
}
