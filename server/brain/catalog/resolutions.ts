import { foldedNameOf, namesMeantBy } from '../formats/slug.ts';
import { folderOf } from '../paths.ts';
import type { Catalog } from './catalog.ts';
import type { Place } from './config.ts';
import { KEPT_MS } from './facets.ts';
import { resolveLink, type Shows } from './link-graph.ts';

const MOST_KEPT = 400_000;
const MOST_CHANGED = 2000;
/** Such a target is looked for from the linking page's folder first. */
const RELATIVE = /^\.\.?\/|\.\w+$/;

/** Where a link leads when no file is hidden. That holds for any caller who can see all of its `candidates`. */
export interface Resolution {
  to: number | null;
  candidates: number[];
  /** A new file can catch the link only if it has one of these names. */
  names: string[];
  /** Whether the same target could lead elsewhere from another folder. */
  dependsOnFolder: boolean;
  /** Set once a file has changed that could make it lead elsewhere. */
  isOutdated: boolean;
}

/** Remembers where links lead, since a question about every page's links would look each of them up again. */
export interface Resolutions {
  of(from: Place, target: string): Resolution;
  /** Marks what the changes since the last call have outdated. */
  catchUp(): void;
  /** The file has changed or gone. */
  note(id: number): void;
}

export function createResolutions(catalog: Catalog): Resolutions {
  const kept = new Map<string, Resolution>();
  const changed = new Set<number>();
  let expiry: NodeJS.Timeout | undefined;

  function forget(isOutdated: (resolution: Resolution) => boolean): void {
    for (const [key, resolution] of kept) {
      resolution.isOutdated = isOutdated(resolution);
      if (resolution.isOutdated) kept.delete(key);
    }
    changed.clear();
  }

  const forgetAll = (): void => forget(() => true);

  function lookUp(from: Place, target: string): Resolution {
    const candidates = new Set<number>();
    const showsAll: Shows = ({ id }) => {
      candidates.add(id);
      return true;
    };
    const to = resolveLink(catalog, showsAll, from, target);
    return {
      to: to?.id ?? null,
      candidates: [...candidates],
      names: namesMeantBy(target),
      dependsOnFolder: candidates.size > 1 || RELATIVE.test(target),
      isOutdated: false,
    };
  }

  return {
    of(from, target) {
      const fromAnywhere = `${from.source}\0${target}`;
      const fromHere = (): string => `${fromAnywhere}\0${folderOf(from.path)}`;
      const known = kept.get(fromAnywhere) ?? kept.get(fromHere());
      if (known) return known;

      const resolution = lookUp(from, target);
      kept.set(resolution.dependsOnFolder ? fromHere() : fromAnywhere, resolution);
      return resolution;
    },
    catchUp() {
      clearTimeout(expiry);
      expiry = setTimeout(forgetAll, KEPT_MS).unref();
      if (kept.size > MOST_KEPT) forgetAll();
      if (changed.size === 0) return;
      const newNames = new Set([...changed].flatMap((id) => catalog.namesOf(id).map(foldedNameOf)));
      forget(
        ({ names, candidates }) =>
          names.some((name) => newNames.has(name)) || candidates.some((id) => changed.has(id)),
      );
    },
    note(id) {
      if (kept.size > 0) changed.add(id);
      if (changed.size > MOST_CHANGED) forgetAll();
    },
  };
}
