// JSON Canvas 1.0: https://jsoncanvas.org/spec/1.0/
import { bomLength } from '../../markdown/lines.ts';
import { nearMissIn } from '../../markdown/near-misses.ts';
import { canvasDocument, type CanvasEdge, type CanvasNode } from './canvas-text.ts';
import { linksIn, stringsIn } from './canvas-links.ts';
import { likelyReadings, utf8Text } from './decode.ts';
import { type Document, type Origin, Unreadable } from './format.ts';
import { marksIn } from './private-marks.ts';

const MAX_CARDS = 10_000;

type Json = Record<string, unknown>;

const objectsIn = (list: unknown): Json[] =>
  Array.isArray(list) ? list.filter((item) => typeof item === 'object' && item !== null) : [];
const textIn = (value: unknown): string => (typeof value === 'string' ? value : '');

function nodeOf(node: Json): CanvasNode {
  const [x = 0, y = 0, width = 0, height = 0] = [node.x, node.y, node.width, node.height].map(
    (value) => Number(value) || 0,
  );
  return {
    id: textIn(node.id),
    isGroup: node.type === 'group',
    text: textIn(node.text ?? node.label ?? node.url),
    file: textIn(node.file ?? node.background),
    box: { left: x, top: y, right: x + width, bottom: y + height },
  };
}

function edgeOf({ fromNode, toNode, fromEnd, toEnd, label }: Json): CanvasEdge {
  const [pointsBack, pointsOn] = [fromEnd === 'arrow', toEnd !== 'none'];
  const arrow = pointsBack ? (pointsOn ? '↔' : '←') : pointsOn ? '→' : '—';
  return { from: textIn(fromNode), to: textIn(toNode), arrow, label: textIn(label) };
}

function parsed(text: string): Json {
  try {
    // Obsidian makes a new canvas as an empty file.
    return Object(JSON.parse(text.slice(bomLength(text)).trim() || '{}'));
  } catch (cause) {
    throw new Unreadable('It is not valid JSON. Open it in Obsidian, or restore an earlier copy.', { cause });
  }
}

export function read(bytes: Buffer, origin: Origin): Document {
  const { nodes: cards, edges: lines, metadata, ...rest } = parsed(utf8Text(bytes));
  const [nodes, edges] = [objectsIn(cards).map(nodeOf), objectsIn(lines).map(edgeOf)];
  if (nodes.length > MAX_CARDS)
    throw new Unreadable(
      `It has more than ${MAX_CARDS.toLocaleString('en')} cards, the limit for one canvas. Split it.`,
    );

  const document = canvasDocument(nodes, edges, origin);
  // The Advanced Canvas plugin gives a canvas frontmatter.
  const properties = { ...rest, ...Object(Object(metadata).frontmatter) };
  const marks = marksIn(`---\n${JSON.stringify(properties)}\n---\n`, ...edges.map(({ label }) => label));
  const nearMiss = [...new Set([nearMissIn(document), marks.nearMiss])].filter(Boolean).join(' … ');
  return { ...document, private: document.private || marks.private, nearMiss };
}

export function guessTargets(bytes: Buffer, origin: Origin): string[] {
  return likelyReadings(bytes)
    .flatMap(stringsIn)
    .flatMap((string) => linksIn(string, origin))
    .map(({ target }) => target);
}

export { relinkCanvas as relink } from './canvas-links.ts';
