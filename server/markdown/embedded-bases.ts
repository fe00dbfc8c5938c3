import { scanBlocks } from './blocks.ts';
import { bodyStartOf } from './frontmatter-place.ts';
import { percentDecoded, scanInline } from './inline.ts';
import { readBody } from './prose.ts';
import { type Splice, splice } from './splice.ts';

/** A `base` code block, or an embed such as `![[Books.base#Unread]]`. */
export type EmbeddedBase = { start: number } & (
  | { yaml: string }
  | { target: string; view: string | undefined }
);

const OPENING = /^(?:`{3,}|~{3,})[ \t]*base[ \t]*\r?\n/i;

export const isBase = (path: string): boolean => /\.base$/i.test(path);

export const mayHaveBaseBlocks = (text: string): boolean => /(?:```|~~~)[ \t]*base\b/i.test(text);

/** A quick test that spares nearly every page the real one. */
export function mayEmbedBases(text: string): boolean {
  return /\.base\b/i.test(text) || mayHaveBaseBlocks(text);
}

function codeBlocks(text: string, bodyStart: number): { start: number; yaml: string }[] {
  return scanBlocks(text, bodyStart).code.flatMap(({ start, end }) => {
    const block = text.slice(start, end);
    if (!OPENING.test(block)) return [];
    // In a list or a callout, each line starts with as much indent and quoting as the fence does.
    const margin = new RegExp(`^[ \\t>]{0,${start - text.lastIndexOf('\n', start) - 1}}`);
    const lines = block.split(/\r?\n/).slice(1, -1);
    return { start, yaml: lines.map((line) => line.replace(margin, '')).join('\n') };
  });
}

function embeds(text: string, bodyStart: number): EmbeddedBase[] {
  return scanInline(readBody(text, bodyStart).uncommented)
    .links.filter(({ embed, target }) => embed && isBase(target))
    .map(({ start, end, target, syntax }) => {
      const anchor = syntax === 'wiki' ? /^#(.*?)(?:\\?\||\]\])/ : /^#([^)>]*)/;
      const view = anchor.exec(text.slice(end, end + 500))?.[1]?.trim();
      return { start, target, view: view && percentDecoded(view) };
    });
}

/** In the order that they stand in the text. */
export function embeddedBases(text: string): EmbeddedBase[] {
  const bodyStart = bodyStartOf(text);
  return [...codeBlocks(text, bodyStart), ...embeds(text, bodyStart)].sort((a, b) => a.start - b.start);
}

/** The text with new YAML in its `base` code blocks. `rewrite` must keep the number of lines. */
export async function rewriteBaseBlocks(
  text: string,
  rewrite: (yaml: string) => Promise<string>,
): Promise<string> {
  const splices: Splice[] = [];
  for (const { start, yaml } of codeBlocks(text, bodyStartOf(text))) {
    const rewritten = (await rewrite(yaml)).split('\n');
    let lineFeed = text.indexOf('\n', start);
    for (const [at, line] of yaml.split('\n').entries()) {
      lineFeed = text.indexOf('\n', lineFeed + 1);
      // Counted from the end of the line, so that its margin stays.
      const end = text[lineFeed - 1] === '\r' ? lineFeed - 1 : lineFeed;
      const insert = rewritten[at] ?? line;
      if (insert !== line) splices.push({ start: end - line.length, end, insert });
    }
  }
  return splice(text, splices);
}
