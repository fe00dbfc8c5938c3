import { percentDecoded } from '../../markdown/inline.ts';
import type { Place } from '../catalog/config.ts';
import { everything, resolveLink } from '../catalog/link-graph.ts';
import { takingTurns } from '../sync/walk.ts';
import type { IndexParts } from './parts.ts';

/** Where a page's links lead for the owner, who sees hidden files too. An empty target is the page itself. */
export async function linkedFiles(
  { catalog }: IndexParts,
  from: Place,
  targets: string[],
): Promise<[target: string, path: string][]> {
  const turn = takingTurns();
  const linked: [string, string][] = [];
  for (const target of targets) {
    await turn();
    const to = target === '' ? from : resolveLink(catalog, everything, from, percentDecoded(target));
    if (to) linked.push([target, to.path]);
  }
  return linked;
}
