import { foldPath } from '../../access/fence.ts';
import { slugOf } from '../formats/file-kind.ts';
import { folderOf, nameOf } from '../paths.ts';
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

/** A link can lead only to a file with a name that ends as its target does. */
const lastNameIn = (text: string): string => foldPath(slugOf(nameOf(text)).replace(/^.*:/s, ''));

export function createResolutions(catalog: Catalog): Resolutions {
  const byName = new Map<string, Map<string, Resolution>>();
  const namesByCandidate = new Map<number, Set<string>>();
  const changed = new Set<number>();
  let count = 0;
  let expiry: NodeJS.Timeout | undefined;

  function forget(name: string): void {
    for (const resolution of byName.get(name)?.values() ?? []) resolution.isOutdated = true;
    count -= byName.get(name)?.size ?? 0;
    byName.delete(name);
  }

  function forgetAll(): void {
    [...byName.keys()].forEach(forget);
    namesByCandidate.clear();
    changed.clear();
  }

  function lookUp(from: Place, target: string, name: string): Resolution {
    const candidates = new Set<number>();
    const showsAll: Shows = ({ id }) => {
      candidates.add(id);
      return true;
    };
    const to = resolveLink(catalog, showsAll, from, target);
    for (const id of candidates)
      namesByCandidate.set(id, (namesByCandidate.get(id) ?? new Set<string>()).add(name));
    const dependsOnFolder = candidates.size > 1 || RELATIVE.test(target);
    return { to: to?.id ?? null, candidates: [...candidates], dependsOnFolder, isOutdated: false };
  }

  return {
    of(from, target) {
      const name = lastNameIn(target);
      const known = byName.get(name) ?? new Map<string, Resolution>();
      const fromAnywhere = `${from.source}\0${target}`;
      const fromHere = (): string => `${fromAnywhere}\0${folderOf(from.path)}`;
      const kept = known.get(fromAnywhere) ?? known.get(fromHere());
      if (kept) return kept;

      const resolution = lookUp(from, target, name);
      byName.set(name, known.set(resolution.dependsOnFolder ? fromHere() : fromAnywhere, resolution));
      count++;
      return resolution;
    },
    catchUp() {
      clearTimeout(expiry);
      expiry = setTimeout(forgetAll, KEPT_MS).unref();
      for (const id of changed) {
        const names = [...(namesByCandidate.get(id) ?? []), ...catalog.namesOf(id).map(lastNameIn)];
        names.forEach(forget);
        namesByCandidate.delete(id);
      }
      changed.clear();
      if (count > MOST_KEPT) forgetAll();
    },
    note(id) {
      if (count > 0) changed.add(id);
      if (changed.size > MOST_CHANGED) forgetAll();
    },
  };
}
