import type { FileRow } from '../../catalog/catalog.ts';
import { everything, linksTo, resolveLink } from '../../catalog/link-graph.ts';
import type { IndexParts } from '../../queries/parts.ts';
import { takingTurns } from '../../sync/walk.ts';
import { groupBy, type Step, type WrittenLink } from '../step.ts';
import { isBlockRef } from '../../../markdown/block-refs.ts';

// These look past the gate, since a move must know what it does to hidden pages' links too. No client is told.

/** The links from other files of its source to this one. */
export async function linksInto(
  { catalog }: IndexParts,
  source: string,
  path: string,
): Promise<WrittenLink[]> {
  const file = catalog.at(source, path);
  const pause = takingTurns();
  const links = new Map<string, WrittenLink>();
  for (const { from, link } of file ? linksTo(catalog, everything, file) : []) {
    await pause();
    const [target] = link;
    if (from.source === source && from.path !== path && !isBlockRef(target))
      links.set(`${from.path}\0${target}`, { path: from.path, target, leadsTo: path });
  }
  return [...links.values()];
}

/** The links to the files that these steps move, and where they will have to lead. */
export async function linksToFollow(parts: IndexParts, steps: Step[]): Promise<WrittenLink[]> {
  const movedTo = new Map(steps.map(({ from, to }) => [from, to]));
  const pause = takingTurns();
  const links: WrittenLink[][] = [];
  for (const { source, from, to } of steps) {
    if (from === null || to === null || from === to) continue;
    await pause();
    const into = await linksInto(parts, source, from);
    links.push(into.map(({ path, target }) => ({ path: movedTo.get(path) ?? path, target, leadsTo: to })));
  }
  return links.flat();
}

/** The file that each target would lead to from `path`. */
export async function leadsFrom(
  { catalog }: IndexParts,
  source: string,
  path: string,
  targets: string[],
): Promise<Map<string, FileRow | undefined>> {
  const inSource = (file: FileRow): boolean => file.source === source;
  const pause = takingTurns();
  const leads = new Map<string, FileRow | undefined>();
  for (const target of new Set(targets)) {
    await pause();
    leads.set(target, resolveLink(catalog, inSource, { source, path }, target));
  }
  return leads;
}

/** Those of these links that are in their page now, and do not lead where they should. */
export async function straysAmong(
  parts: IndexParts,
  source: string,
  expected: WrittenLink[],
): Promise<WrittenLink[]> {
  const pause = takingTurns();
  const strays: WrittenLink[][] = [];
  for (const [path, links] of groupBy(expected, (link) => link.path)) {
    await pause();
    const file = parts.catalog.at(source, path);
    const targets = new Set(file && parts.catalog.linksOf(file.id).map(([target]) => target));
    const present = links.filter(({ target }) => targets.has(target));
    const leads = await leadsFrom(
      parts,
      source,
      path,
      present.map(({ target }) => target),
    );
    strays.push(present.filter(({ target, leadsTo }) => leads.get(target)?.path !== leadsTo));
  }
  return strays.flat();
}
