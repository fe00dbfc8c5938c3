import { transaction } from '../../platform/sqlite.ts';
import { publicOrigin } from '../../state/schema.ts';
import type { Store } from '../../state/store.ts';
import type { Place } from '../catalog/config.ts';
import type { History } from '../changes/history/history.ts';
import { slugOf } from '../formats/slug.ts';
import { encodePageId, type PageId } from '../queries/page-id.ts';

export interface Citation {
  id: string;
  url: string;
}

/** Gives out ids and links for pages, and finds the pages again. Neither grants anything. */
export interface Citations {
  /** With `offset`, the id fetches the page from there. */
  cite(file: Place, offset?: number): Citation;
  refOf: (file: Place) => string;
  fileOf(ref: string): Place | null | undefined;
  /** The owner moved a file. */
  follow: (source: string, from: string, to: string) => void;
  /** Where the page is now. */
  locate(id: PageId): { source: string; slug: string } | null;
  /** Saves the refs that were only just given out. */
  save(): void;
}

/** A full disk must not stop reads. A ref that could not be saved works from memory until a later try. */
function ifPossible(save: () => void): void {
  try {
    save();
  } catch {}
}

export function openCitations({ db, refs }: History, store: Store): Citations {
  const unsaved = new Map<string, Place>();
  let isSaveDue = false;

  function save(): void {
    isSaveDue = false;
    if (unsaved.size === 0) return;
    ifPossible(() => {
      transaction(db, () => unsaved.forEach((file, ref) => refs.keep(ref, file)));
      unsaved.clear();
    });
  }

  function newRef(file: Place): string {
    const ref = refs.refOf(file);
    // Behind the answer, and all of one answer's refs at once.
    if (!isSaveDue) setImmediate(save);
    isSaveDue = true;
    unsaved.set(ref, file);
    return ref;
  }

  const refOf = ({ source, path }: Place): string =>
    refs.keptRefOf({ source, path }) ?? newRef({ source, path });

  return {
    save,
    refOf,
    fileOf: (ref) => unsaved.get(ref) ?? refs.locate(ref),
    cite(file, offset = 0) {
      const ref = refOf(file);
      return {
        id: encodePageId({ ref, offset }),
        url: `${publicOrigin(store.state)}/p/${ref}`,
      };
    },
    follow(source, from, to) {
      save();
      ifPossible(() => refs.follow(source, from, to));
    },
    locate(id) {
      const file = unsaved.get(id.ref);
      return file ? { source: file.source, slug: slugOf(file.path) } : refs.pageOf(id);
    },
  };
}
