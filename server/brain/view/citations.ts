import { transaction } from '../../platform/sqlite.ts';
import { publicOrigin } from '../../state/schema.ts';
import type { Store } from '../../state/store.ts';
import type { History } from '../changes/history/history.ts';
import type { FileKey } from '../changes/history/page-refs.ts';
import { slugOf } from '../formats/file-kind.ts';
import { encodePageId, type PageId } from '../queries/page-id.ts';

export interface Citation {
  id: string;
  url: string;
}

/** Gives out ids and links for pages, and finds the pages again. Neither grants anything. */
export interface Citations {
  /** With `offset`, the id fetches the page from there. */
  cite(file: FileKey, offset?: number): Citation;
  /** The owner moved a file. */
  follow: (source: string, from: string, to: string) => void;
  /** Where the page is now. */
  locate(id: PageId): { source: string; slug: string } | null;
  /** Saves the refs that were only just given out. */
  save(): void;
}

/** A full disk must not stop reads. An id works without its row, which the next citation saves. */
function ifPossible(save: () => void): void {
  try {
    save();
  } catch {}
}

export function openCitations({ db, refs }: History, store: Store): Citations {
  const unsaved = new Map<string, FileKey>();

  function save(): void {
    if (unsaved.size === 0) return;
    ifPossible(() => transaction(db, () => unsaved.forEach((file, ref) => refs.keep(ref, file))));
    unsaved.clear();
  }

  function newRef(file: FileKey): string {
    const ref = refs.refOf(file);
    // Behind the answer, and all of one answer's refs at once.
    if (unsaved.size === 0) setImmediate(save);
    unsaved.set(ref, file);
    return ref;
  }

  return {
    save,
    cite({ source, path }, offset = 0) {
      const ref = refs.keptRefOf({ source, path }) ?? newRef({ source, path });
      return {
        id: encodePageId({ source, slug: slugOf(path), ref, offset }),
        url: `${publicOrigin(store.state)}/p/${ref}`,
      };
    },
    follow(source, from, to) {
      save();
      ifPossible(() => refs.follow(source, from, to));
    },
    locate: (id) => refs.pageOf(id),
  };
}
