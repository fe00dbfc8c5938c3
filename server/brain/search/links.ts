import { byScore } from './best.ts';
import type { Candidates } from './candidates.ts';
import type { Catalog, Neighbour } from './catalog.ts';
import { PageScores } from './keywords/bm25.ts';
import type { Scope } from './keywords/scope.ts';
import type { Name } from './names.ts';
import { wordsOf } from './words.ts';

/** A name that is less of the query than this is there in passing. */
const MIN_SHARE = 1 / 3;
/** A name that many pages bear, such as "index", names none of them. */
const MAX_NAMESAKES = 5;
/** Past this many links a page is a hub, and each link says less. */
const TELLING_LINKS = 10;
const MAX_NEIGHBOURS = 50;
const NEIGHBOUR_LIFT = 0.5;
/** A page chooses what it links to, but not what links to it. */
const BACKLINK_WORTH = 0.5;
/** The answer to a question is seldom something that the question itself names. */
const ALREADY_NAMED_COST = 0.1;

/**
 * Lifts the page that a query names, and after it the pages that it links to and from: the more so, the
 * more of the query the name is. Where the query asks something about the page, a link stands in for the
 * name, so those pages close up behind it in the order of their promise. A link never takes one past it.
 * The `outright` matches, which hold the whole question in one sentence, are lifted as much as it is.
 */
export function followLinks(
  candidates: Candidates,
  name: Name,
  outright: () => number[],
  catalog: Catalog,
  scope: Scope,
): void {
  if (name.share < MIN_SHARE || name.ids.length > MAX_NAMESAKES) return;
  const lift = (candidates.topScore * name.share ** 2) / name.ids.length;
  const promiseOf = name.rest.length > 0 ? promiseScorer(name, scope) : null;

  for (const id of new Set([...name.ids, ...(promiseOf ? outright() : [])])) candidates.add(id, lift);
  for (const id of name.ids) {
    const linked = catalog.neighbours(id, scope.mask).filter((other) => !name.ids.includes(other.id));
    const telling = Math.min(1, TELLING_LINKS / linked.length);
    const lifted = linked.map((neighbour) => {
      const score = candidates.scoreOf(neighbour.id);
      const gain = promiseOf
        ? Math.max(0, candidates.scoreOf(id) - lift * (1 - promiseOf(neighbour)) - score)
        : lift * NEIGHBOUR_LIFT;
      return { id: neighbour.id, score: score + gain * telling, gain: gain * telling };
    });
    for (const each of lifted.sort(byScore).slice(0, MAX_NEIGHBOURS)) candidates.add(each.id, each.gain);
  }
}

/** How likely a linked page is to hold the answer, from 0 to 1: half by the link, half by the rest of the query. */
function promiseScorer(name: Name, scope: Scope): (neighbour: Neighbour) => number {
  const rest = new PageScores(scope);
  for (const { found } of name.rest) rest.add(found, 1);
  return ({ id, title, cited }) => {
    const alreadyNamed = wordsOf(title).some((word) => name.words.includes(word));
    const link = (cited ? 1 : BACKLINK_WORTH) - (alreadyNamed ? ALREADY_NAMED_COST : 0);
    return (link + rest.shareOf(id)) / 2;
  };
}
