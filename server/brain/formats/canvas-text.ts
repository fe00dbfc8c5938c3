import { hiddenTargets } from './hidden-links.ts';
import { oneLine } from '../../markdown/lines.ts';
import { parsePage } from '../../markdown/parse-page.ts';
import type { Link } from '../../markdown/parsed-page.ts';
import { labelsIn } from '../../markdown/secrets/labels.ts';
import { type Masked, maskSecrets } from '../../markdown/secrets/mask.ts';
import { splice } from '../../markdown/splice.ts';
import { fileLink } from './canvas-links.ts';
import { CARD, type Document, type Origin, plainDocument, UNNAMED } from './format.ts';

export interface CanvasNode {
  id: string;
  isGroup: boolean;
  /** A card's Markdown or address, or a group's label. */
  text: string;
  file: string;
  box: { left: number; top: number; right: number; bottom: number };
}

export interface CanvasEdge {
  from: string;
  to: string;
  arrow: string;
  label: string;
}

const EXCERPT_CHARS = 40;
const EMBED = /!\[\[[^[\]\r\n]{1,1000}\]\]/g;

const areaOf = ({ box }: CanvasNode): number => (box.right - box.left) * (box.bottom - box.top);
const inReadingOrder = (a: CanvasNode, b: CanvasNode): number =>
  a.box.top - b.box.top || a.box.left - b.box.left;

function holds({ box: outer }: CanvasNode, { box }: CanvasNode): boolean {
  return (
    outer.left <= box.left && outer.top <= box.top && box.right <= outer.right && box.bottom <= outer.bottom
  );
}

/** Each group with the cards of which it is the smallest holder. The cards in no group come first. */
function grouped(nodes: CanvasNode[]): Map<CanvasNode | undefined, CanvasNode[]> {
  const sorted = nodes.toSorted(inReadingOrder);
  const groups = sorted.filter(({ isGroup }) => isGroup);
  const members = new Map([undefined, ...groups].map((group) => [group, [] as CanvasNode[]]));
  const smallestFirst = groups.toSorted((a, b) => areaOf(a) - areaOf(b));
  for (const card of sorted.filter(({ isGroup }) => !isGroup))
    members.get(smallestFirst.find((group) => holds(group, card)))?.push(card);
  return members;
}

/** A step of a flowchart, such as `Card 6 "Reset password"`, but not `"TV set password"`. */
const STEP = /\b(?:reset|enter|change|forgot|verify|create) |"[\W\d]*(?:check|set) /i;

/** A card such as `Wifi password` labels what is written on an edge into it, and loosely on one out of it. */
function maskedBeside(
  card: string,
  written: string,
  isTarget: boolean,
  { isReleased }: Origin,
): Pick<Masked, 'text' | 'secrets'> {
  const label = labelsIn(card).at(-1);
  const isField =
    label && (label.isPair || (isTarget && !STEP.test(card) && /^\W*$/.test(card.slice(label.end))));
  const lead = label ? card.slice(0, label.end) + (isField ? ': ' : ' ') : '';
  const { unmasked, splices, secrets } = maskSecrets(lead + written, isReleased);
  const own = splices.filter(({ end }) => end > lead.length);
  return { text: splice(unmasked, own).slice(Math.min(lead.length, own[0]?.start ?? Infinity)), secrets };
}

/** The cards by group, and then the edges. The text names no file that the canvas shows: see `CARD`. */
export function canvasDocument(nodes: CanvasNode[], edges: CanvasEdge[], origin: Origin): Document {
  const document = plainDocument(origin.path, 'canvas', '');
  const ends = new Map<string, { name: string; file: string }>();
  const tags = new Set<string>();

  function writeHeading(level: number, text: string): void {
    if (document.text !== '') document.text += '\n';
    const start = document.text.length;
    document.text += `${'#'.repeat(level)} ${text}\n`;
    document.headings.push({ start, end: document.text.length - 1, level, text });
  }

  function writeFile(link: Link): void {
    const start = document.text.length;
    document.text += UNNAMED;
    document.links.push({ ...link, start, end: document.text.length, type: CARD });
  }

  /** Gives the start of the text, for an edge to quote. */
  function writeMarkdown(written: string): string {
    const page = parsePage(written, '', origin);
    document.private ||= page.private;
    for (const secret of page.secrets) document.secrets.push(secret);
    for (const tag of page.tags) tags.add(tag);
    for (const target of hiddenTargets(written, '')) document.hiddenTargets.push(target);
    let copied = 0;
    for (const link of page.links.toSorted((a, b) => a.start - b.start)) {
      if (link.embed && link.syntax === 'wiki') {
        document.text += page.text.slice(copied, page.text.lastIndexOf('![[', link.start));
        copied = page.text.indexOf(']]', link.end) + ']]'.length;
        writeFile(link);
      } else {
        const shift = document.text.length - copied;
        document.links.push({ ...link, start: link.start + shift, end: link.end + shift });
      }
    }
    document.text += `${page.text.slice(copied).trimEnd()}\n`;
    return oneLine(page.text.replaceAll(EMBED, '')).slice(0, EXCERPT_CHARS).toWellFormed();
  }

  function writeEnd(id: string): void {
    const { name, file } = ends.get(id) ?? { name: '', file: '' };
    document.text += name;
    if (file !== '') writeFile(fileLink(file));
  }

  function writeLabel({ from, to, label }: CanvasEdge): void {
    let text = oneLine(label);
    for (const id of [to, from]) {
      const masked = maskedBeside(ends.get(id)?.name ?? '', text, id === to, origin);
      for (const secret of masked.secrets) document.secrets.push(secret);
      text = masked.text;
    }
    document.text += `: ${text}`;
  }

  const count = { Group: 0, Card: 0 };
  function writeNode({ id, isGroup, text, file }: CanvasNode, level: number): void {
    const kind = isGroup ? 'Group' : 'Card';
    const name = `${kind} ${++count[kind]}`;
    writeHeading(level, name);
    if (file !== '') writeFile(fileLink(file));
    if (file !== '' && text !== '') document.text += '\n';
    const excerpt = writeMarkdown(text);
    // Search names a card's section, and `Rejected` turns its meaning.
    const heading = isGroup && excerpt !== '' && document.headings.at(-1);
    if (heading) heading.text += `: ${excerpt}`;
    const isFileCard = !isGroup && file !== '';
    ends.set(id, isFileCard ? { name: `${name} `, file } : { name: `${name} "${excerpt}"`, file: '' });
  }

  for (const [group, cards] of grouped(nodes)) {
    if (group) writeNode(group, 2);
    for (const card of cards) writeNode(card, group ? 3 : 2);
  }

  const drawn = edges.filter(({ from, to }) => ends.has(from) && ends.has(to));
  if (drawn.length > 0) writeHeading(2, 'Edges');
  for (const edge of drawn) {
    const { from, to, arrow, label } = edge;
    document.text += '- ';
    writeEnd(from);
    document.text += ` ${arrow} `;
    writeEnd(to);
    if (label.trim() !== '') writeLabel(edge);
    document.text += '\n';
  }
  return { ...document, tags: [...tags], isMasked: true };
}
