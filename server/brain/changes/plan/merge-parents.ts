// A merge must leave each line with the heading, item, key, table or callout that it belongs to: its parent.
import { groupBy } from '../step.ts';
import { applied, type Hunk, inOrderOf, isInsertion } from './hunks.ts';
import { gistOf } from './merge-doubts.ts';
import { isFilled, isHead, type Line, outlineOf } from './outline.ts';

const NEAR_LINES = 50;

/** A rewritten line, such as a renamed heading or a ticked task, is still the line that it replaced. */
function inheritIds(replaced: Line[], written: Line[]): void {
  const old = groupBy(replaced, ({ kind }) => kind);
  const byGist = new Map(replaced.map((line) => [`${line.kind} ${gistOf(line.text)}`, line]));
  for (const [kind, lines] of groupBy(written, (line) => line.kind)) {
    const inOrder = old.get(kind)?.length === lines.length ? old.get(kind) : undefined;
    for (const [at, line] of lines.entries())
      line.id = (byGist.get(`${kind} ${gistOf(line.text)}`) ?? inOrder?.[at] ?? line).id;
  }
}

/** The lines of text that each hunk wrote. */
function writtenIn(lines: Line[]): Map<Hunk | undefined, Line[]> {
  return groupBy(
    lines.filter((line) => line.hunk && isFilled(line)),
    ({ hunk }) => hunk,
  );
}

/** The first line of the item, table, callout or block that a line is in, or else the line itself. */
const topOf = (line: Line): Line =>
  line.parent && (line.parent.kind !== 'heading' || line.kind === 'inner') ? topOf(line.parent) : line;

/** Far from every hunk only a heading can become a parent, so the other lines there are not outlined again. */
function markFarLines(base: Line[], hunks: Hunk[]): void {
  const around = ({ start, end }: Hunk): Line[] =>
    base.slice(Math.max(0, start - NEAR_LINES), end + NEAR_LINES);
  const near = new Set(hunks.flatMap(around).map(topOf));
  for (const line of base)
    line.isFar = isFilled(line) && topOf(line).kind !== 'heading' && !near.has(topOf(line));
}

function edited(base: Line[], hunks: Hunk[]): Line[] {
  const all = applied(base, hunks, (hunk) => hunk.lines.map((text) => ({ text, id: text, hunk })));
  const lines = outlineOf(all.filter(({ isFar }) => !isFar));
  for (const [hunk, written] of writtenIn(lines))
    inheritIds(base.slice(hunk?.start, hunk?.end).filter(isFilled), written);
  return lines;
}

function parentsOf(line: Line): Line[] {
  const parents: Line[] = [];
  for (let { parent } = line; parent; parent = parent.parent) parents.push(parent);
  return parents;
}

const liesIn = (line: Line, parent: Line | undefined): boolean =>
  !parent || parentsOf(line).some(({ id }) => id === parent.id);
const moveOf = (from: Line, to: Line): string => JSON.stringify([from.parent?.id, to.parent?.id]);

/** The changes of parent that an edit makes by itself, as when it puts a heading above old lines. */
function movesBy(base: Line[], side: Line[]): Set<string> {
  return new Set(
    side.flatMap((line) => {
      const old = typeof line.id === 'number' ? base[line.id] : undefined;
      return old && old.parent?.id !== line.parent?.id ? moveOf(old, line) : [];
    }),
  );
}

/** The new paragraphs and sections at the end of a page. They were written after the last section, not for it. */
function writtenOn(now: Line[]): Line[] {
  const filled = now.flatMap((line, at) => (isFilled(line) ? { line, at } : []));
  const hunk = filled.at(-1)?.line.hunk;
  const first = filled.find(({ line, at }, nth) => {
    const above = filled[nth - 1];
    if (!hunk || line.hunk !== hunk || above?.line === line.parent) return false;
    return line.kind === 'heading' || (line.kind !== 'item' && above?.at !== at - 1);
  });
  return first ? now.slice(first.at).filter(({ parent }) => !parent || parent.kind === 'heading') : [];
}

export interface Edits {
  toDo: Hunk[];
  done: Hunk[];
  /** Those of `done` that both edits made. */
  shared: Hunk[];
}

/** The lines that would have another parent if the hunks were applied in this order, each as its own edit has it. */
function straysOf(base: Line[], { toDo, done, shared }: Edits, order: Hunk[]): Line[] {
  const wanted = edited(base, inOrderOf([...toDo, ...shared]));
  const now = edited(base, done);
  const merged = writtenIn(edited(base, order));
  const changed = (side: Line[]): [Line, Line][] =>
    [...writtenIn(side)].flatMap(([hunk, lines]) =>
      lines.flatMap((line, at): [Line, Line][] => {
        const landed = merged.get(hunk)?.[at] ?? line;
        return landed.parent?.id === line.parent?.id ? [] : [[line, landed]];
      }),
    );
  const [movesDone, movesToDo] = [movesBy(base, now), movesBy(base, wanted)];

  // A line that is to be inserted follows its neighbours into or out of a subsection, but not to another section.
  const toInsert = changed(wanted).filter(([line, landed]) => {
    const isNested = liesIn(landed, line.parent) || liesIn(line, landed.parent);
    return line.hunk && isInsertion(line.hunk) && !(isNested && movesDone.has(moveOf(line, landed)));
  });
  const endsWithInsertion = toDo.some((hunk) => isInsertion(hunk) && hunk.end === done.at(-1)?.end);
  const free = new Set(endsWithInsertion ? [] : writtenOn(now));
  const present = changed(now).filter(
    ([line, landed]) => !free.has(line) && !movesToDo.has(moveOf(line, landed)),
  );
  // An empty page has no top for a line to stay at, so a title that came since stays above it.
  return [...(base.some(isFilled) ? toInsert : []), ...present].map(([line]) => line);
}

/** The numbers of the lines that head these strays' sections, tables and callouts, with the blank lines around them. */
function headsOf(base: Line[], strays: Line[], wanted: Line[]): Set<number> {
  const staying = new Set(wanted.map(({ id }) => id));
  const heads = new Set<number>();
  for (const { id, kind } of new Set(strays.flatMap(parentsOf).filter(isHead))) {
    if (typeof id !== 'number' || staying.has(id)) continue;
    let end = id + (kind === 'table' ? 2 : 1);
    while (base[end]?.kind === 'inner') end++;
    if (base[end]?.text === '') end++;
    for (let at = base[id - 1]?.text === '' ? id - 1 : id; at < end; at++) heads.add(at);
  }
  return heads;
}

/** A hunk in pieces, which leave these lines of the base alone. */
function sparing(kept: Set<number>, hunk: Hunk): Hunk[] {
  const spared = [...kept].filter((at) => at >= hunk.start && at < hunk.end).toSorted((a, b) => a - b);
  if (spared.length === 0) return [hunk];
  return [hunk.start, ...spared.map((at) => at + 1)]
    .map((start, nth) => ({ start, end: spared[nth] ?? hunk.end, lines: nth === 0 ? hunk.lines : [] }))
    .filter((piece) => !isInsertion(piece) || piece.lines.length > 0);
}

/** A hunk as the lines that it rewrites and those that it adds after them, unless it may have rewritten a parent. */
function split(hunk: Hunk, parents: Set<Line['id']>): Hunk[] {
  const { start, end, lines } = hunk;
  const hasParent = [...parents].some((id) => typeof id === 'number' && id >= start && id < end);
  if (start === end || hasParent) return [hunk];
  const rewritten = { start, end, lines: lines.slice(0, end - start) };
  return [rewritten, { start: end, end, lines: lines.slice(end - start) }];
}

/**
 * The hunks of both edits in an order that leaves each line with its parent, or null if there is none. An insertion
 * comes after what was added at its place, unless that begins something else. A heading, a table's head or a callout's
 * first line is not removed while a later line needs it.
 */
export function keepingParents(base: Line[], edits: Edits): Hunk[] | null {
  const usual = inOrderOf([...edits.done, ...edits.toDo]);
  markFarLines(base, usual);
  const strays = straysOf(base, edits, usual);
  if (strays.length === 0) return usual;

  const heads = headsOf(base, strays, edited(base, edits.toDo));
  const toDo = edits.toDo.flatMap((hunk) => sparing(heads, hunk));
  const astray = new Set(strays.map(({ hunk }) => hunk));
  const [early, late] = [toDo.filter((hunk) => astray.has(hunk)), toDo.filter((hunk) => !astray.has(hunk))];
  const places = new Set(early.map(({ start }) => start));
  const parents = new Set(strays.flatMap(parentsOf).map(({ id }) => id));
  const done = edits.done.flatMap((hunk) => (places.has(hunk.end) ? split(hunk, parents) : hunk));
  const order = inOrderOf([...early, ...done, ...late]);
  return toDo.length > 0 && straysOf(base, { ...edits, toDo, done }, order).length === 0 ? order : null;
}
