import { pageNameOf } from '../../../markdown/logseq.ts';
import type { Link } from '../../../markdown/parsed-page.ts';
import { rewriteLinks } from '../../../markdown/rewrite-links.ts';
import type { StoredSource } from '../../../state/sources.ts';
import type { WrittenLink } from '../../queries/links.ts';
import type { Workspace } from './job.ts';
import { dialectOf, exactTarget, isByName } from './link-targets.ts';
import { isInTrash, readText } from '../source-folder.ts';
import type { Step } from '../step.ts';
import type { Entry, StaleLink } from '../history/change-log.ts';

export function byPage<Row extends { path: string }>(links: Row[]): Map<string, Row[]> {
  const pages = new Map<string, Row[]>();
  for (const link of links) {
    if (pages.has(link.path)) pages.get(link.path)?.push(link);
    else pages.set(link.path, [link]);
  }
  return pages;
}

export function keptRef({ refs }: Workspace, source: string, path: string): string {
  const ref = refs.refOf({ source, path });
  refs.keep(ref, { source, path });
  return ref;
}

/** Adds to a change's stale links each of these that does not lead where it should. */
export async function noteStrayLinks(
  workspace: Workspace,
  id: number,
  expected: WrittenLink[],
): Promise<void> {
  const { log, host } = workspace;
  const { source, staleLinks } = log.get(String(id));
  const strays: StaleLink[] = [];
  for (const [path, links] of byPage(expected)) {
    const leads = await host.resolve(
      source,
      path,
      links.map(({ target }) => target),
    );
    for (const { target, leadsTo } of links.filter((link, index) => link.leadsTo !== leads[index])) {
      strays.push({
        page: keptRef(workspace, source, path),
        target,
        meant: keptRef(workspace, source, leadsTo),
      });
    }
  }
  if (strays.length === 0) return;
  log.setStaleLinks(id, [...staleLinks, ...strays]);
  await host.changed();
}

/** Points each stale link at the page that it meant, wherever both are now. */
export function stepsToFix({ refs }: Workspace, { staleLinks }: Entry, source: StoredSource): Step[] {
  const located = staleLinks.flatMap(({ page: ref, target, meant }) => {
    const [path, leadsTo] = [refs.locate(ref)?.path, refs.locate(meant)?.path];
    return path && leadsTo && !isInTrash(path) && !isInTrash(leadsTo) ? { ref, path, target, leadsTo } : [];
  });
  return [...byPage(located)].flatMap(([path, links]) => {
    const before = readText(source.folder, path);
    if (before === null || !links[0]) return [];
    const retarget = (link: Link): string | undefined => {
      const leadsTo = links.find(({ target }) => target === link.target)?.leadsTo;
      return (
        leadsTo && (isByName(source, link) ? pageNameOf(leadsTo) : exactTarget(link, { page: path, leadsTo }))
      );
    };
    const after = rewriteLinks(before, retarget, dialectOf(source));
    return after === before ? [] : { ref: links[0].ref, from: path, to: path, before, after };
  });
}
