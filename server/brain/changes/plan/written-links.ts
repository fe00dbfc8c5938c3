import type { FileRow } from '../../catalog/catalog.ts';
import type { StoredLink } from '../../catalog/content.ts';
import { backlinkLeads, everything, linksFrom, resolveLink } from '../../catalog/link-graph.ts';
import type { IndexParts } from '../../queries/parts.ts';
import { takingTurns } from '../../sync/walk.ts';
import { type Committed, groupBy, movesIn, type Step, type WrittenLink } from '../step.ts';
import { isBlockRef } from '../../../markdown/block-refs.ts';
import { isSameName } from './link-targets.ts';

// These look past the gate, since a move must know what it does to hidden pages' links too. No client is told.

const LOOKED_UP_AT_ONCE = 100;

/** The links to these files from within their source. Each linking page is read once, however many are named `index`. */
export async function linksInto(
  { catalog }: IndexParts,
  source: string,
  paths: string[],
): Promise<WrittenLink[]> {
  const pause = takingTurns();
  const leads = new Map<number, ((link: StoredLink) => boolean)[]>();
  for (let at = 0; at < paths.length; at += LOOKED_UP_AT_ONCE) {
    await pause();
    const files = catalog.spelledLike(source, paths.slice(at, at + LOOKED_UP_AT_ONCE));
    if (files.length === 0) continue;
    const { ids, mayLeadThere } = backlinkLeads(catalog, ...files);
    for (const id of ids) leads.set(id, [...(leads.get(id) ?? []), mayLeadThere]);
  }

  const wanted = new Set(paths);
  const links = new Map<string, WrittenLink>();
  for (const [id, tests] of leads) {
    await pause();
    const from = catalog.byId(id);
    if (from?.source !== source) continue;
    const isLead = (link: StoredLink): boolean => !isBlockRef(link[0]) && tests.some((test) => test(link));
    for (const { to, link } of linksFrom(catalog, everything, from, isLead)) {
      await pause();
      const [target] = link;
      if (to.source === source && wanted.has(to.path))
        links.set(`${from.path}\0${target}`, { path: from.path, target, leadsTo: to.path });
    }
  }
  return [...links.values()];
}

/** The links to the files that these steps move, and where they will have to lead. */
export async function linksToFollow(parts: IndexParts, steps: Step[]): Promise<WrittenLink[]> {
  const movedTo = new Map(steps.map(({ from, to }) => [from, to]));
  const after = (path: string): string => movedTo.get(path) ?? path;
  const moved = movesIn(steps).map(([, from]) => from);
  // A move stays within one source.
  const links = await linksInto(parts, steps[0]?.source ?? '', moved);
  return links.map(({ path, target, leadsTo }) => ({ path: after(path), target, leadsTo: after(leadsTo) }));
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

/** Those of these links that are in their page after a change, and do not lead where they should. */
export async function straysAmong(
  parts: IndexParts,
  files: Committed['files'],
  expected: WrittenLink[],
): Promise<WrittenLink[]> {
  const source = files[0]?.source ?? '';
  const cameFrom = new Map(parts.sources.get(source)?.logseq ? [] : files.map(({ from, to }) => [to, from]));
  // A page's heading or alias may still answer to its old name here, but not in an editor.
  const hasOldName = ({ target, leadsTo }: WrittenLink): boolean =>
    isSameName(target, cameFrom.get(leadsTo) ?? leadsTo) && !isSameName(target, leadsTo);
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
    strays.push(present.filter((link) => leads.get(link.target)?.path !== link.leadsTo || hasOldName(link)));
  }
  return strays.flat();
}
