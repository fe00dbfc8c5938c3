import { isBlockProperty } from './blocks.ts';
import { linesOf } from './lines.ts';
import { readBody } from './prose.ts';

const BULLET = /^[ \t]*-(?: |$)/;
const NAMING_LINE = /^[ \t]*(?:- )?template:: +(.+?)\s*$/i;
const WITHOUT_PARENT = /^[ \t]*(?:- )?template-including-parent:: +false\s*$/i;
/** Logseq leaves these out of the copy. */
const NOT_COPIED = /^([ \t]*)(- )?(?:template|template-including-parent|id):: /i;

const indentOf = (line = ''): string => /^[ \t]*/.exec(line)?.[0] ?? '';

function outdented(lines: string[]): string {
  const indent = indentOf(lines[0]);
  return lines
    .flatMap((line) => {
      const [dropped, margin, bullet] = NOT_COPIED.exec(line) ?? [];
      if (dropped === undefined) return [line];
      return bullet ? [`${margin}-`] : [];
    })
    .map((line) => `${line.startsWith(indent) ? line.slice(indent.length) : line}\n`)
    .join('');
}

/** In Logseq a first block that holds only properties gives them to the page, and is saved without its bullet. */
function withPageProperties(outline: string): string {
  const [first = '', ...rest] = outline.split(/^(?=- |-$)/m);
  const lines = first.trimEnd().split('\n');
  const properties = lines.map((line) => line.slice('- '.length));
  return properties.every(isBlockProperty) ? `${properties.join('\n')}\n\n${rest.join('')}` : outline;
}

/** What Logseq inserts for the block that has `template:: name`, if this page has one. */
export function logseqTemplate(text: string, name: string): string | undefined {
  const { prose } = readBody(text, 0);
  const lines = Array.from(linesOf(text), ({ start, end, text: line }) => ({
    line,
    prose: prose.slice(start, end),
  }));
  const folded = (each = ''): string => each.normalize().toLowerCase();
  const named = lines.findIndex((each) => folded(NAMING_LINE.exec(each.prose)?.[1]) === folded(name));
  if (named === -1) return undefined;

  // Among a page's own properties, the name makes a template of the whole page.
  const top = lines.findLastIndex((each, at) => at <= named && BULLET.test(each.prose));
  const depth = top === -1 ? -1 : indentOf(lines[top]?.line).length;
  const next = lines.findIndex(
    (each, at) => at > named && /^[ \t]*[-#]/.test(each.prose) && indentOf(each.line).length <= depth,
  );
  const block = lines.slice(Math.max(top, 0), next === -1 ? undefined : next);
  const firstChild = block.findIndex((each, at) => at > 0 && BULLET.test(each.prose));
  const own = firstChild === -1 ? block : block.slice(0, firstChild);
  const copied = own.some((each) => WITHOUT_PARENT.test(each.prose)) ? block.slice(own.length) : block;
  const outline = outdented(copied.map(({ line }) => line));
  return BULLET.test(outline) ? withPageProperties(outline) : outline;
}
