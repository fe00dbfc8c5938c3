// Where a label says that a secret may stand. This looks only at what surrounds a value, so it finds the same
// slots in a masked text as in the real one.
import { CONFLICT_LINE, type Line, linesOf } from '../lines.ts';
import { type Label, labelsIn } from './labels.ts';
import { matchAt } from './secret.ts';
import { WRAP, WRAP_IN_FIELD } from './wraps.ts';

/** `field` is `password: x`, `sentence` is `the password is x`, `option` is `sshpass -p x`, and `nearby` is looser. */
export type Tie = 'field' | 'sentence' | 'option' | 'nearby';

export interface Slot {
  label: Label;
  tie: Tie;
  /** Where the value starts. */
  at: number;
  /** What closes the brackets, quotes or cell that the value lies in, as in `[pw:: x]`. */
  closer?: string | undefined;
}

const SPACE = '[ \\t\\u00a0\\u3000]';
/** The tags that only style or lay out text. Any other, such as `<password>`, is a placeholder. */
const TAG_NAMES = 'b|strong|i|em|u|s|del|ins|mark|span|font|small|big|code|kbd|samp|tt|pre|a|p|div|br|td|dd';
const TAG = `(?:</\\w{1,6}>|<(?:${TAG_NAMES})(?: [\\w-]{1,30}=[^<>\\r\\n]{1,500}| ?/)?>|&nbsp;)`;
const CLOSERS = '(?:[*_`"\'\\]]|==|~~|</\\w{1,6}>){0,4}';
const SIGN = `${SPACE}{0,40}(?:::|:=(?!=)|=>|->|[:=：→])(?:(?:[*_]|==|~~){1,4}(?=[\\s<]))?${SPACE}{0,40}`;
const VERBS = 'is|was|ist|lautet|est|es|é|è|är|er|to|это';
/** Between two words of a sentence. */
const GAP = `(?:${WRAP}| )`;
const GAP_IN_FIELD = `(?:${WRAP_IN_FIELD}| )`;
const VERB = `(?:(?:'s|’s|${GAP}(?:${VERBS}))(?:${GAP}(?:now|still|just|jetzt))?:?${GAP}|${SPACE}?(?:是|为|為|は|는)[:： ]{0,2}(?:${WRAP})?)`;
const WORD = `[\\p{L}\\p{M}\\d'’.@-]{1,30}`;
const BRACKETS = `${GAP}?\\([^()\\r\\n]{1,40}\\)`;
/** As in `password for the router` and `PIN (Visa)`. */
const QUALIFIER = `(?:[_-]\\w{1,12}|\\d{1,2}|${BRACKETS}|(?:${GAP_IN_FIELD}${WORD}){1,6}?)`;
const ownerWith = (gap: string): string =>
  `(?:${CLOSERS}${BRACKETS}|${CLOSERS}${gap}(?:for|to|of|on|at|für|du|de|del|do|da|pour|para|voor|от|для)(?:${gap}${WORD}){1,4}?)`;
const OWNER = ownerWith(GAP_IN_FIELD);

const sticky = (source: string): RegExp => new RegExp(source, 'iuy');

/** What may stand between a label and its value. */
const LEADS: [Tie, RegExp][] = [
  ['field', sticky(`${OWNER}?${CLOSERS}${SIGN}`)],
  ['sentence', sticky(`${OWNER}?${CLOSERS}${VERB}`)],
  ['sentence', sticky(`${CLOSERS}(?:${SPACE}{1,40}[-–—]${SPACE}|\\t|>)${SPACE}{0,40}`)],
  ['sentence', sticky(`${OWNER}?${CLOSERS}:?${CLOSERS}</(?:td|th|dt)>\\s{0,80}(?=<[td]d[ >])`)],
  ['nearby', sticky(`${QUALIFIER}${CLOSERS}(?:${SIGN}|${VERB}| [-–—] )`)],
  ['nearby', sticky(`${CLOSERS}${SPACE}{1,40}`)],
  ['nearby', sticky(`${OWNER}?${CLOSERS}(?:${SIGN}| [-–—])?${WRAP_IN_FIELD}`)],
  // `router: x` may end `password for the`, or be a field of its own.
  ['nearby', sticky(`${ownerWith(GAP)}${CLOSERS}${SIGN}`)],
];
/** Up to the second half of `login: ann / x`. */
const PAIR_LEAD: [Tie, RegExp] = ['nearby', sticky(`${CLOSERS}${SIGN}[^/\\r\\n]{1,60}${GAP}/${GAP}`)];
/** Between any lead and its value, as in `<b>PIN:</b> <code>1234</code>`. */
const TAGS = sticky(`(?:${TAG}${SPACE}{0,40}){1,12}`);

const OPENER_BEFORE = /(?<=([([{]|(?<!\w)["'`])[^()[\]{}"'`\r\n]{0,300})/y;
const CLOSER_OF: Record<string, string> = { '(': ')', '[': ']', '{': '}', '"': '"', "'": "'", '`': '`' };
const NEXT_CELL = sticky(`${OWNER}?${CLOSERS}:?${CLOSERS}${SPACE}{0,80}(?:\\|${SPACE}{0,80}){1,9}`);
const REST_OF_HEADER = /[^\r\n]{0,300}(?:\r\n?|\n)(?=[ \t>|:]{0,20}-[ \t|:-]{0,2000}(?:[\r\n]|$))/y;
const OPENING_BAR = /^[\s>]*\|/;
/** Around a label that has a cell to itself, and not its row's first. The cells may be divided by tabs. */
const BEFORE_OWN_CELL = /[^\s|>] *([|\t])[ *]*(?:\w{1,20}[ _])?$/;
const AFTER_OWN_CELL = /[ *]{0,80}(?:[|\t][^\r\n]{0,300})?(?:\r\n?|\n)(?=[^\r\n|\t]{0,300}[|\t])/y;
/** The header row of an HTML table, up to a label in it, and from there to its end. */
const HTML_HEADER_SO_FAR = /(?<=<tr[ >]((?:(?!<tr[ >])[^]){0,2000}))/iy;
const REST_OF_HTML_HEADER = /[^<]{0,40}(?:<\/\w{1,6}>){0,3}<\/th>(?!\s{0,80}<td)/iy;
const HTML_TABLE_PART = /<(tr|td|th|\/table)(?=[ >])/gi;
const MOST_HTML_TABLE_CHARS = 100_000;
const ENDS_LINE = sticky(`${OWNER}?${CLOSERS}(?:${SIGN}(?:[|>]-?)?)?${TAG}{0,4}${SPACE}{0,9}(?:\\r\\n?|\\n)`);
const LINE_SO_FAR = /(?<=^\uFEFF?((?!\uFEFF).{0,300}))/my;
/** A heading does not wrap. */
const IN_HEADING = /(?<=^#{1,6} .{0,300})/my;
const BULLET = /^[\s>]*(?:(?:[-*+]|\d{1,3}[.)])\s+(?:\[.\] )?)?/;
/** As in `- Netflix: x` and `- Mail - ann / x`. */
const ITEM_NAME = /^.{1,80}(?::[*_]{0,2}| [-–—/=])\s+/;
/** Two words at most, as in `## Home wifi password`. */
const TITLE_SO_FAR =
  /^(?:#+ |[\s>]*[-*+] (?=[A-Z*]))?[\s>*_]*(?:[\p{sc=Latn}\p{sc=Cyrl}\d'’_-]+ ){0,2}[\w-]*.{0,3}$/u;
/** A bullet with an item's name, or any where the line above has no bullet. */
const OPENS_LIST = /[-*+] .{1,80}: |(?<=^(?![ \t]*[-*+] ).{0,600}\r?\n)[-*+] /my;
const MOST_LINES_BELOW = 60;

/** Where each of a row's cells starts. */
function cellStartsIn(row: string, divider: string): number[] {
  const starts = [divider === '|' ? (OPENING_BAR.exec(row)?.[0].length ?? 0) : 0];
  for (let at = row.indexOf(divider, starts[0]); at !== -1; at = row.indexOf(divider, at + 1))
    if (row[at - 1] !== '\\') starts.push(at + 1);
  return starts;
}

/** A label with the one that follows it in the text. */
interface Linked extends Label {
  next?: Linked | undefined;
}

interface Column {
  tie: Tie;
  /** What divides the cells. */
  closer: string;
  /** Its place among them, from 0. */
  place: number;
  /** Where the line below its header starts. */
  from: number;
}

/** The column that a label heads: above a Markdown rule, or else loosely, in Org, below a title row or between tabs. */
function columnOf(text: string, label: Label): Column | undefined {
  if (label.option) return undefined;
  const aboveRule = matchAt(REST_OF_HEADER, text, label.end)?.[0];
  const rest = aboveRule ?? matchAt(AFTER_OWN_CELL, text, label.end)?.[0];
  const rowSoFar = rest && matchAt(LINE_SO_FAR, text, label.start)?.[1];
  if (!rest || rowSoFar === undefined) return undefined;
  const column = (tie: Tie, closer: string): Column => {
    const place = cellStartsIn(rowSoFar, closer).length - 1;
    return { tie, closer, place, from: label.end + rest.length };
  };
  if (aboveRule) {
    const endsCell =
      matchAt(NEXT_CELL, text, label.end) ?? (rowSoFar.includes('|') && matchAt(ENDS_LINE, text, label.end));
    return endsCell && !label.isPair ? column('field', '|') : undefined;
  }
  const closer = BEFORE_OWN_CELL.exec(rowSoFar)?.[1];
  return closer && !label.isVague ? column('nearby', closer) : undefined;
}

/** The cells below a label. A like label that heads the same column takes over, so that no cell is read often. */
function* cellsBelow(text: string, label: Linked, { tie, closer, place, from }: Column): Generator<Slot> {
  let other = label.next;
  function takesOver(below: Label): boolean {
    const own = below.kind === label.kind && below.isVague === label.isVague && columnOf(text, below);
    return !!own && own.closer === closer && (own.tie === 'field' || own.tie === tie);
  }
  for (const row of linesOf(text, from)) {
    if (CONFLICT_LINE.test(row.text) || /^[\s>|:]*-[\s|:+-]*$/.test(row.text)) continue;
    if (!row.text.includes(closer)) return;
    const [start, end] = cellStartsIn(row.text, closer).slice(place, place + 2);
    const cell = row.text.slice(start, end);
    if (start === undefined || cell.trim() === '') continue;
    const offset = row.start + start;
    yield { label, tie, closer, at: offset + cell.search(/[^\s>]|$/) };
    for (; other && other.end <= offset + cell.length; other = other.next)
      if (other.end > offset && takesOver(other)) return;
  }
}

function* htmlColumnBelow(text: string, label: Label): Generator<Slot> {
  const column = matchAt(HTML_HEADER_SO_FAR, text, label.start)?.[1]?.match(/<t[hd][ >]/gi)?.length;
  if (!column) return;
  const rest = text.slice(label.end, label.end + MOST_HTML_TABLE_CHARS);
  let cells: number | undefined;
  for (const { index, 1: tag = '' } of rest.matchAll(HTML_TABLE_PART)) {
    const name = tag.toLowerCase();
    if (name === 'tr') cells = 0;
    else if (cells !== undefined) cells++;
    // Another header in the column ends the table too, so that no row is read for more than one.
    if (name === '/table' || (cells === column && name === 'th')) return;
    if (cells === column) yield { label, tie: 'field', at: label.end + index };
  }
}

/** The lines under a heading such as `## Passwords`, or under a line such as `PIN:`. */
function* linesBelow(text: string, label: Label, from: number, lineSoFar: string): Generator<Slot> {
  const isHeading = /^#+ /.test(lineSoFar);
  const isTitle = TITLE_SO_FAR.test(lineSoFar);
  const isList = /(?:s|rter|[иы])$/i.test(text.slice(label.start, label.end));
  let previous: Line | undefined;
  let count = 0;
  for (const line of linesOf(text, from)) {
    // A label above a merge conflict stands for each side.
    if (CONFLICT_LINE.test(line.text)) {
      if (!line.text.startsWith('>')) previous = undefined;
      continue;
    }
    const isBlank = line.text.trim() === '';
    if (++count > MOST_LINES_BELOW || /^#+ /.test(line.text) || (isBlank && previous && !isHeading)) return;
    if (!isHeading && /[:：]\s?$/.test(line.text)) return;
    if (isBlank || /^\s*(?:```|~~~)/.test(line.text)) continue;
    const bullet = BULLET.exec(line.text)?.[0] ?? '';
    const name = ITEM_NAME.exec(line.text.slice(bullet.length))?.[0] ?? '';
    // Under an empty `password:` in YAML stands the next property.
    const isSibling = !isHeading && name !== '' && bullet === '';
    if (!isList && (isSibling || (previous && !isHeading))) return;
    // Under `## Logins` stand users' names too.
    if (label.isPair && !name.endsWith('/ ')) continue;
    const isItem = isTitle && isList && bullet !== '' && name !== '';
    const isAlone = !previous && name === '' && isTitle && !isList && !line.text.startsWith('>');
    yield {
      label,
      tie: isAlone || isItem ? 'sentence' : 'nearby',
      at: line.start + bullet.length + name.length,
    };
    previous = line;
  }
}

function leadsOf({ option, isPair }: Label): [Tie, RegExp][] {
  if (option) return [['option', option]];
  return isPair ? [PAIR_LEAD] : [...LEADS, PAIR_LEAD];
}

function* slotsOf(text: string, label: Linked): Generator<Slot> {
  for (const [tie, pattern] of leadsOf(label)) {
    const lead = matchAt(pattern, text, label.end)?.[0];
    if (!lead) continue;
    if (tie !== 'option' && /[\r\n]/.test(lead) && matchAt(IN_HEADING, text, label.start)) continue;
    const opener = matchAt(OPENER_BEFORE, text, label.start)?.[1] ?? '';
    yield { label, tie, at: label.end + lead.length, closer: CLOSER_OF[opener] };
  }
  if (label.option) return;

  if (!label.isPair && matchAt(REST_OF_HTML_HEADER, text, label.end)) yield* htmlColumnBelow(text, label);
  const column = columnOf(text, label);
  if (column) yield* cellsBelow(text, label, column);
  const nextCell = label.isPair ? undefined : matchAt(NEXT_CELL, text, label.end)?.[0];
  // Below a loose header stand rows, unless a list starts there.
  const headsRows = column?.tie === 'nearby' && !matchAt(OPENS_LIST, text, column.from);
  const ending = headsRows ? undefined : matchAt(ENDS_LINE, text, label.end)?.[0];
  const lineSoFar = (nextCell ?? ending) && matchAt(LINE_SO_FAR, text, label.start)?.[1];
  if (lineSoFar === undefined) return;
  if (nextCell && lineSoFar.includes('|')) {
    const tie = column?.tie === 'field' ? 'nearby' : 'sentence';
    yield { label, tie, closer: '|', at: label.end + nextCell.length };
  }
  if (ending && (/[:：]/.test(ending) || ((!label.isVague || label.isPair) && TITLE_SO_FAR.test(lineSoFar))))
    yield* linesBelow(text, label, label.end + ending.length, lineSoFar);
}

export function* slotsIn(text: string): Generator<Slot> {
  const labels: Linked[] = labelsIn(text);
  for (const [at, label] of labels.entries()) label.next = labels[at + 1];
  for (const label of labels) {
    for (const slot of slotsOf(text, label))
      yield { ...slot, at: slot.at + (matchAt(TAGS, text, slot.at)?.[0].length ?? 0) };
  }
}
