import { foldPath } from '../../access/fence.ts';
import { transaction } from '../../platform/sqlite.ts';
import type { CacheDb } from '../catalog/cache-db.ts';
import type { FileRow } from '../catalog/catalog.ts';
import type { FolderMove, IndexedSource } from '../catalog/config.ts';
import { isUnseen, type StoredLink } from '../catalog/content.ts';
import { formerFilesIn } from '../catalog/former-index.ts';
import { foldedNameOf, namesMeantBy } from '../formats/slug.ts';
import { followsItsPages } from '../formats/table.ts';
import type { FileMove, Screening, Update } from '../sync/parts.ts';
import { takingTurns } from '../sync/walk.ts';
import type { Masks } from './masks.ts';
import type { Evidence } from './parts.ts';
import { filesAt, idsWithin, isGone, isSamePlace } from './places.ts';
import { followMove, tieCopiesOf, tieDropped, tieFiles, tiesLeftBy, untie } from './tying.ts';
import { isInHiddenFolder, markOf, tiesOn } from './verdict.ts';
import type { News } from './withheld.ts';

const FILES_AT_ONCE = 50;

/** The hidden folders whose files have all been looked at. */
const SCHEMA = 'CREATE TABLE IF NOT EXISTS learned (source TEXT, folded TEXT, PRIMARY KEY (source, folded))';

export interface GateScreening extends Screening {
  /** Looks at the indexed files of each folder that has newly been hidden. */
  learnHidden(source: IndexedSource): Promise<void>;
  /** A withheld folder stays so under its new name. */
  folderMoved: (move: FolderMove) => void;
}

interface Deps {
  evidence: Evidence;
  masks: Masks;
  /** The database that outlives `index.db`. */
  memory: CacheDb;
  news: News;
}

/** Keeps the gate's evidence and masks in step with the catalog. */
export function createScreening({ evidence, masks, memory, news }: Deps): GateScreening {
  const { catalog, holders, ties, originals, clientText } = evidence;
  memory.db.exec(SCHEMA);

  const attachmentLinksOf = ({ id }: FileRow): StoredLink[] =>
    catalog.linksOf(id).filter(([target]) => followsItsPages(target));

  /** Makes the ties, and shows the result in the masks. */
  function judge(files: FileRow[], names: Set<string>, work: () => void): void {
    const named = catalog.byIds(catalog.namesInUse([...names]).flatMap((name) => catalog.idsNamed(name)));
    const attachments = named.filter(({ path }) => followsItsPages(path));
    for (const attachment of attachments) holders.forget(attachment);
    // This commits before the catalog does, so that no crash leaves a file indexed and not yet tied.
    transaction(memory.db, work);

    const changed = ties.takeChanged();
    if (changed.length > 0) masks.clear();
    for (const file of [...files, ...attachments, ...holders.below(attachments)]) masks.note(file);
    const tied = filesAt(evidence, changed);
    news.note([...tied, ...files.filter(({ nearMiss }) => nearMiss !== null || changed.length > 0)]);
  }

  function forgetVerdicts(): void {
    masks.clear();
    holders.clear();
  }

  function noteGone(file: FileRow, moves: FileMove[]): void {
    masks.remove(file.id);
    holders.forget(file);
    if (!moves.some(([, from]) => from === file.path)) clientText.forgetName(file);
    for (const tie of ties.on(file)) if (tie.kind === 'copy') ties.remove(tie);
    // A namesake that came a moment ago may now turn out to be this file.
    for (const original of originals.at(file).slice(0, 1)) tieCopiesOf(evidence, original);
  }

  return {
    wouldUncover({ source, path, known, loaded }) {
      if (loaded.outcome !== 'parsed' || markOf(loaded.content) !== null) return false;
      if (known) return markOf(known) !== null;
      // Some editors delete a file and then write it anew.
      const [last] = originals.at({ source, path });
      return last !== undefined && last.hidden.mark !== null && isSamePlace(last, last.hidden);
    },

    before(source, allUpdates, moves) {
      const updates = allUpdates.filter(({ loaded }) => loaded.outcome !== 'same');
      const oldLinks = new Map(
        updates.map(({ path, known }) => [path, known ? attachmentLinksOf(known) : []]),
      );

      const newPaths = new Map(moves.map(([, from, to]) => [from, to]));
      const inherited = updates
        .map(({ path, known }) => ({
          path: newPaths.get(path) ?? path,
          left: known ? tiesLeftBy(evidence, known) : [],
        }))
        .filter(({ left }) => left.length > 0);

      /** Whether the owner has taken a page's mark off, or a link out of its private rows. */
      function isUnmarked({ path, known }: Update, file: FileRow): boolean {
        if (!known || markOf(file) !== null) return false;
        if (markOf(known) !== null) return true;
        const wereUnseen = (oldLinks.get(path) ?? []).filter(isUnseen);
        if (wereUnseen.length === 0) return false;
        const stillUnseen = new Set(
          attachmentLinksOf(file)
            .filter(isUnseen)
            .map(([target]) => target),
        );
        return wereUnseen.some(([target]) => !stillUnseen.has(target));
      }

      function written(): void {
        const rows = catalog.atEach(source, [...oldLinks.keys()]);
        const files = [...oldLinks.keys()].flatMap((path) => rows.get(path) ?? []);
        const links = new Map(updates.map((update) => [update.path, attachmentLinksIn(update)]));
        const targets = [...oldLinks.values(), ...links.values()].flat().map(([target]) => target);
        const names = [
          ...targets.flatMap(namesMeantBy),
          ...[...oldLinks.keys()].filter(followsItsPages).map(foldedNameOf),
        ];

        judge(files, new Set(names), () => {
          moves.forEach(news.follow);
          for (const { path, left } of inherited) tieDropped(evidence, left, rows.get(path));
          for (const [, from, to] of moves) {
            const file = rows.get(to);
            if (file) followMove(evidence, { source, path: from }, file);
          }
          for (const update of updates) {
            const file = rows.get(update.path);
            if (!file && update.known) noteGone(update.known, moves);
            else if (file && isUnmarked(update, file)) untie(evidence, file, file);
          }
          tieFiles(evidence, files, (page) =>
            ((page.source === source && links.get(page.path)) || attachmentLinksOf(page)).some(isUnseen),
          );
        });
      }
      return { written, failed: forgetVerdicts };
    },

    folderMoved({ from, to }) {
      const ofFolder = tiesOn(evidence, { ...from, path: `${from.path}/` });
      if (ofFolder.length > 0)
        judge([], new Set(), () => ofFolder.forEach((tie) => ties.add({ ...tie, ...to })));
    },

    recallHidden({ id: source }) {
      const unknown = formerFilesIn(evidence.sql, { source, path: '' }).filter(
        (file) => isInHiddenFolder(evidence, file) && isGone(evidence, file) && !originals.knows(file),
      );
      if (unknown.length === 0) return;
      judge([], new Set(), () => {
        const recalled = unknown.flatMap(({ seenAt, ...file }) => {
          const hidden = { source, path: file.path, mark: null };
          return originals.remember({ ...file, sketch: [], opening: null }, hidden, seenAt) ?? [];
        });
        for (const original of recalled) tieCopiesOf(evidence, original);
      });
    },

    announce: news.announce,
    purged: { written: forgetVerdicts, failed: forgetVerdicts },

    async learnHidden({ id: source, hidden }) {
      const folders = hidden.filter((path) => path !== '').map(foldPath);
      const listed = JSON.stringify(folders);
      memory.run(
        'DELETE FROM learned WHERE source = ? AND folded NOT IN (SELECT value FROM json_each(?))',
        source,
        listed,
      );
      const learned = memory.column<string>('SELECT folded FROM learned WHERE source = ?', source);
      const pause = takingTurns();
      for (const folder of folders.filter((each) => !learned.includes(each))) {
        const ids = idsWithin(evidence, { source, path: folder });
        for (let at = 0; at < ids.length; at += FILES_AT_ONCE) {
          // The catalog may still hold the files of another folder that had this name.
          const files = catalog
            .byIds(ids.slice(at, at + FILES_AT_ONCE))
            .filter((file) => !isGone(evidence, file));
          judge(files, new Set(), () => tieFiles(evidence, files, () => false));
          await pause();
        }
        memory.run('INSERT OR IGNORE INTO learned VALUES (?, ?)', source, folder);
      }
      news.announce();
    },
  };
}

function attachmentLinksIn({ loaded }: Update): StoredLink[] {
  if (loaded.outcome === 'parsed') return loaded.content.attachmentLinks;
  return (loaded.outcome === 'problem' && loaded.embeds) || [];
}
