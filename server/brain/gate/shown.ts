import type { GivenPage, PageKey } from '../../contract/calls/activity.ts';
import { DEPTHS } from '../../contract/depths.ts';
import { AppError, type Failure } from '../../contract/errors.ts';
import type { Place } from '../catalog/config.ts';

export interface PageSummary extends PageKey {
  /** From the source's folder, with forward slashes and the extension, as the disk spells it. */
  path: string;
  title: string;
  type: string;
  tags: string[];
  date: string | null;
  updatedAt: number;
}

/** Something of a page that passed the gate. */
export interface Shown extends GivenPage {
  /** False for what a tool may yet drop, as when its answer is full. */
  isCertain: boolean;
  /** What stands in the answer if this was not dropped. By default the slug. */
  proof?: string;
}

/** What passed the gate during one call. */
export interface ShownPages {
  add: (page: Shown) => void;
  all(): Shown[];
  /** The pages that reached the client in this answer's JSON, each once, with the most that it got. */
  leftIn(answer: string): GivenPage[];
}

/** The start of a quotation shows that some of it was given, and the end that it was not cut. */
const START = /^.{1,24}/su;
const END_CHARS = 60;
const HALF_CHARACTER = /^[\udc00-\udfff]/;
const IN_NAME = /[\p{L}\p{N}_/-]/u;

/** Text of a page that may go into the answer. */
export function quotation({ source, slug }: PageKey, text: string, isWhole: boolean): Shown[] {
  const page = { source, slug, isCertain: false };
  const [start] = START.exec(text) ?? [];
  const end = text.slice(-END_CHARS).replace(HALF_CHARACTER, '');
  return [
    ...(start ? [{ ...page, depth: 'snippet' as const, proof: start }] : []),
    ...(isWhole ? [{ ...page, depth: 'full' as const, proof: end || slug }] : []),
  ];
}

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** Where the answer names a slug, from some place on, or -1. `Ann` is not named by `Annie`, nor by `Work/Ann`. */
function placeOfName(answer: string, slug: string, from: number): number {
  const name = inJson(slug);
  for (let at = answer.indexOf(name, from); at !== -1; at = answer.indexOf(name, at + 1)) {
    const starts = !IN_NAME.test(answer.charAt(at - 1)) || answer.charAt(at - 2) === '\\';
    if (starts && !IN_NAME.test(answer.charAt(at + name.length))) return at;
  }
  return -1;
}

/** Says of each page whether it is in the answer. Most lie just after the one before, so that is tried first. */
function finderIn(answer: string): (page: Shown) => boolean {
  let last = 0;
  return ({ slug, isCertain, proof }) => {
    if (isCertain) return true;
    const find = (from: number): number =>
      proof === undefined ? placeOfName(answer, slug, from) : answer.indexOf(inJson(proof), from);
    const later = find(last);
    const at = later === -1 && last > 0 ? find(0) : later;
    if (at !== -1) last = at;
    return at !== -1;
  };
}

/**
 * These quote the page that was asked for, and need not name it: its headings, its spelling of an edit's old text, or
 * what an edit would make active.
 */
const QUOTING_REFUSAL =
  /"error":"(?:heading_(?:not_found|ambiguous)"|edit_no_match".*The page has: |active_content".* It is )/;

const asQuoted = (page: Shown): Shown => ({ ...page, depth: 'snippet', isCertain: true });

export function shownPages(): ShownPages {
  const shown: Shown[] = [];
  return {
    add: (page) => void shown.push(page),
    all: () => shown,
    leftIn(answer) {
      const left = new Map<string, GivenPage>();
      const hasLeft = finderIn(answer);
      const quoted = QUOTING_REFUSAL.test(answer) ? shown.map(asQuoted) : [];
      for (const each of [...shown, ...quoted]) {
        const { source, slug, depth } = each;
        const key = `${source}/${slug}`;
        const known = left.get(key);
        const isMore = !known || DEPTHS.indexOf(depth) > DEPTHS.indexOf(known.depth);
        if (isMore && hasLeft(each)) left.set(key, { source, slug, depth });
      }
      return [...left.values()];
    },
  };
}

/** How a call ended, and the pages that passed the gate on the way. A refusal can name pages too. */
export type Seen<Answer> = {
  shown: Shown[];
  /** The granted sources whose folders cannot be found. */
  missing: string[];
  /** The places in sight that could not be read. */
  unread: Place[];
} & ({ answer: Answer } | { failure: Failure });

/** The answer, or else the refusal thrown. */
export function answerIn<Answer>(seen: Seen<Answer>): Answer {
  if ('answer' in seen) return seen.answer;
  throw new AppError(seen.failure.error, seen.failure.message, seen.failure.remedy);
}
