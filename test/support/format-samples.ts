import { strToU8, zipSync } from 'fflate';
const W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';

export const paragraph = (text: string, style?: string) =>
  `<w:p>${style ? `<w:pPr><w:pStyle w:val="${style}"/></w:pPr>` : ''}<w:r><w:t>${text}</w:t></w:r></w:p>`;

export const wordPart = (root: string, xml: string) => `<w:${root} ${W}>${xml}</w:${root}>`;

export function docxOf(body: string, otherParts: Record<string, string> = {}) {
  const parts = {
    'word/document.xml': wordPart('document', `<w:body>${body}</w:body>`),
    ...otherParts,
  };
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]))),
  );
}

/** Each node gets an id, `n0` and so on, and a place below the one before. */
export function canvasOf(nodes: object[], edges: object[] = []) {
  const placed = nodes.map((node, at) => ({
    id: `n${at}`,
    type: 'file' in node ? 'file' : 'text',
    x: 0,
    y: at * 100,
    width: 50,
    height: 50,
    ...node,
  }));
  return JSON.stringify({ nodes: placed, edges }, null, '\t');
}
