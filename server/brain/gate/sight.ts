import { isDeepStrictEqual } from 'node:util';
import type { Fence } from '../../access/fence.ts';
import type { Depth } from '../../contract/depths.ts';
import { AppError } from '../../contract/errors.ts';
import type { Place } from '../catalog/config.ts';
import type { Mask } from '../search/engine.ts';
import type { FileRow } from '../catalog/catalog.ts';
import { plainFiles, stampOf, statOf } from '../sync/disk.ts';
import { slugOf } from '../formats/slug.ts';
import { giveWay, takingTurns } from '../sync/walk.ts';
import { withEditorHidden } from './editor-hidden.ts';
import { likelyOriginals } from './lookalikes.ts';
import { isOpen, isQuarantined, withHolders } from './verdict.ts';
import type { Purpose } from './masks.ts';
import { type PageSummary, quotation, type Seen, type ShownPages, shownPages } from './shown.ts';
import { type PageText, textOf } from './page-text.ts';
import { unreadWithin } from './missing.ts';
import type { GateParts } from './parts.ts';

/** A file that changes again each time that it is read is left out after this many tries. */
const TRIES = 5;
/** With more files than this to check, other calls get their turns meanwhile. */
const FILES_AT_ONCE = 500;
/** Whatever a query does next with such a text is long work, so it waits in line. */
const GIVE_WAY_CHARS = 250_000;

/**
 * What one call may see. The catalog proposes, and the disk has the last word: where the two differ, the catalog
 * is corrected and the call starts again, so a query needs no loop of its own.
 */
export interface Sight {
  readonly granted: Fence;
  /** As `granted`, without the sources that are unplugged. */
  readonly fence: Fence;
  /** Whether the file exists for this caller, as far as the catalog knows. */
  shows: (file: FileRow) => boolean;
  /** The pages to rank, count or page over, or those of them inside a smaller fence. It must not be changed. */
  mask(purpose: Purpose, within?: Fence): Mask;
  /** Returns only if none of these files has changed on the disk. */
  assertCurrent(files: FileRow[]): Promise<void>;
  /** Returns only if the disk agrees that these may be shown as they are. */
  confirm(files: FileRow[]): Promise<void>;
  /**
   * Confirms the pages and gives their text. Each that the answer names is recorded as a snippet, unless the query
   * promises to `quote` what it passes on.
   */
  read(files: FileRow[], options?: { willQuote: true }): Promise<PageText[]>;
  /** Records the page as a snippet, or in full, if the answer holds this text. */
  quote(file: FileRow, text: string, isWhole?: boolean): void;
  /** A confirmed page as a row of an answer. `path` is for a link that leads to it. */
  summary: (file: FileRow, path?: string) => PageSummary;
  /** Records a page that an answer draws on without giving its slug, such as one whose title is a field's value. */
  record(file: FileRow, depth: Depth): void;
  /** Quarantined pages are listed, but their text is not given. */
  isQuarantined(file: FileRow): boolean;
}

/** Unlike `foldedPlace`, it tells `a.md` from `A.md`: each must be checked on the disk. */
const spelledPlace = ({ source, path }: Place): string => `${source}/${path}`;

/** One try at a call. It is void once `isOutdated` is set, even if the query catches what is thrown. */
interface Attempt {
  shown: ShownPages;
  isOutdated: boolean;
}

/** What lasts from one try to the next. */
interface Corrections {
  updates: Map<string, number>;
  leftOut: Set<number>;
}

function sightOf(
  parts: GateParts,
  granted: Fence,
  attempt: Attempt,
  { updates, leftOut }: Corrections,
): Sight {
  const { sources, catalog, masks, updater, scanners } = parts;
  const fence = granted.filter(({ source }) => {
    const indexed = sources.get(source);
    if (indexed && updater.isAvailable(indexed)) return true;
    scanners.get(source)?.checkRoot();
    return false;
  });

  const shows = (file: FileRow): boolean => !leftOut.has(file.id) && isOpen(parts, file, fence);

  function startAgain(): never {
    attempt.isOutdated = true;
    throw new Error('The catalog was behind the disk.');
  }

  async function correct(files: (Place & { id?: number })[]): Promise<never> {
    for (const file of files) {
      const tries = (updates.get(spelledPlace(file)) ?? 0) + 1;
      updates.set(spelledPlace(file), tries);
      if (tries > TRIES && file.id !== undefined) leftOut.add(file.id);
    }
    for (const source of sources.values()) {
      const paths = files.filter((file) => file.source === source.id).map(({ path }) => path);
      if (paths.length > 0) await updater.update(source, paths);
    }
    return startAgain();
  }

  async function assertCurrent(files: FileRow[]): Promise<void> {
    const disks = new Map([...sources.values()].map(({ id, folder }) => [id, plainFiles(folder)]));
    const stale: FileRow[] = [];
    const pause = takingTurns();
    for (const file of files) {
      const stats = disks.get(file.source)?.(file.path);
      if ((!stats || stampOf(stats) !== file.stamp) && !updates.has(spelledPlace(file))) stale.push(file);
      if (files.length > FILES_AT_ONCE) await pause();
    }
    if (stale.length > 0) await correct(stale);
  }

  /** While a scan is under way, a copy may have been read before the hidden file that gives it away. */
  function unreadOriginals({ source, path }: FileRow): Place[] {
    const indexed = sources.get(source);
    if (!indexed || scanners.get(source)?.hasCaughtUp()) return [];
    return likelyOriginals(indexed.hidden, path)
      .map((each) => ({ source, path: each }))
      .filter(
        (place) =>
          !updates.has(spelledPlace(place)) &&
          statOf(indexed.folder, place.path) &&
          !catalog.at(source, place.path),
      );
  }

  async function confirm(files: FileRow[]): Promise<void> {
    await assertCurrent(files.flatMap((file) => withHolders(parts, file)));
    const unread = files.flatMap(unreadOriginals);
    if (unread.length > 0) await correct(unread);
    const hidden = files.filter((file) => !shows(file));
    for (const { id } of hidden) leftOut.add(id);
    if (hidden.length > 0) startAgain();
  }

  function note({ source, path }: Place, depth: Depth, isCertain: boolean): void {
    attempt.shown.add({ source, slug: slugOf(path), depth, isCertain });
  }

  return {
    granted,
    fence,
    shows,
    assertCurrent,
    confirm,
    mask(purpose, within) {
      const shared = masks.of(fence, purpose);
      const isWhole = within === undefined || isDeepStrictEqual(within, fence);
      if (isWhole && leftOut.size === 0) return shared;
      // The verdict takes the whole fence: a page in another folder may be what opens an attachment.
      const inside = isWhole ? shared : masks.of(within, 'place');
      const mask = new Uint8Array(shared.length);
      for (let id = 0; id < mask.length; id++) mask[id] = (shared[id] ?? 0) & (inside[id] ?? 0);
      for (const id of leftOut) mask[id] = 0;
      return mask;
    },
    async read(files, options) {
      const pause = takingTurns();
      await confirm(files);
      const texts = files.map((file) => textOf(parts, file));
      if (!texts.every((text) => text !== null)) return correct(files.filter((_, at) => !texts[at]));
      for (const file of options?.willQuote ? [] : files) note(file, 'snippet', false);
      await (texts.some(({ text }) => text.length > GIVE_WAY_CHARS) ? giveWay() : pause());
      return texts;
    },
    quote: ({ source, path }, text, isWhole = false) =>
      quotation({ source, slug: slugOf(path) }, text, isWhole).forEach(attempt.shown.add),
    summary(file, path = file.path) {
      const { source, title, type, tagsJson, date, updatedAt } = file;
      note({ source, path }, 'name', false);
      return { source, slug: slugOf(path), path, title, type, tags: JSON.parse(tagsJson), date, updatedAt };
    },
    record: (file, depth) => note(file, depth, true),
    isQuarantined: (file) => isQuarantined(parts, file),
  };
}

/** The one way to look through the gate. `look` runs again whenever it has met a file that the catalog had wrong. */
export async function withSight<Answer>(
  parts: GateParts,
  fence: Fence,
  look: (sight: Sight) => Answer | Promise<Answer>,
): Promise<Seen<Answer>> {
  const corrections: Corrections = { updates: new Map(), leftOut: new Set() };
  for (;;) {
    const attempt: Attempt = { shown: shownPages(), isOutdated: false };
    const sight = sightOf(parts, withEditorHidden(fence, parts.sources), attempt, corrections);
    const missing = fence
      .map(({ source }) => source)
      .filter((id) => !sight.fence.some(({ source }) => source === id));
    const unread = unreadWithin(parts, sight.fence);
    try {
      const answer = await look(sight);
      if (!attempt.isOutdated) return { answer, shown: attempt.shown.all(), missing, unread };
    } catch (error) {
      if (attempt.isOutdated) continue;
      if (error instanceof AppError)
        return { failure: error.toJSON(), shown: attempt.shown.all(), missing, unread };
      throw error;
    }
  }
}
