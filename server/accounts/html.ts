import { compile, type DomNode, type FormatCallback } from 'html-to-text';

const MAX_HTML_CHARS = 500_000;
const VALUE_CHARS = 200;
const ON_OWN_LINE = { leadingLineBreaks: 1, trailingLineBreaks: 1 };
const IMAGE_DATA = /(?<=src=["']?|url\(["']?)data:image\/[\w+.-]{1,30};base64,[\w+/=\s]*/g;

const isCell = ({ type, name, data }: DomNode): boolean =>
  type === 'tag' ? name !== 'br' : type === 'text' && !!data?.trim();

/** One line, or a few short ones that are no table of their own. */
const isValue = (cell: string): boolean =>
  !cell.includes('\n') || (cell.length <= VALUE_CHARS && !cell.includes(' | '));

/** A row of values is one line, on which an empty cell keeps its place. Any other row only lays the mail out. */
function rowOf(cells: string[]): string {
  const filled = cells.filter(Boolean);
  return filled.length > 1 && filled.every(isValue)
    ? cells.join(' | ').replaceAll(/\n+/g, ' ')
    : filled.join('\n');
}

const row: FormatCallback = ({ children }, walk, builder) => {
  const cells: string[] = [];
  const keep = (text: string): string => {
    cells.push(text.trim());
    return '';
  };
  builder.openBlock(ON_OWN_LINE);
  for (const cell of children.filter(isCell)) {
    builder.openBlock();
    walk([cell], builder);
    builder.closeBlock({ blockTransform: keep });
  }
  builder.closeBlock({ ...ON_OWN_LINE, blockTransform: () => rowOf(cells) });
};

const altText: FormatCallback = ({ attribs }, _walk, builder) => {
  if (attribs.alt?.trim()) builder.addInline(`[image: ${attribs.alt}]`);
};

const each = (tags: string, rule: object): { selector: string }[] =>
  tags.split(' ').map((selector) => ({ selector, ...rule }));

const convert = compile({
  wordwrap: false,
  // A reply may quote a whole document, so its own words lie outside the only <body>.
  baseElements: { selectors: [] },
  limits: { maxDepth: 200, ellipsis: '[cut short]' },
  formatters: { row, altText },
  selectors: [
    ...each('title xml', { format: 'skip' }),
    { selector: '[style*="display:none"]', format: 'skip' },
    { selector: '[style*="display: none"]', format: 'skip' },
    { selector: 'img', format: 'altText' },
    { selector: 'tr', format: 'row' },
    { selector: 'a', options: { hideLinkHrefIfSameAsText: true } },
    { selector: 'sup', format: 'inlineSurround', options: { prefix: '^' } },
    ...each('s del strike', { format: 'inlineSurround', options: { prefix: '~~', suffix: '~~' } }),
    ...each('td th dt dd center address caption', { format: 'block', options: ON_OWN_LINE }),
    ...each('h1 h2 h3 h4 h5 h6', { options: { uppercase: false } }),
  ],
});

export function htmlAsText(whole: string): string {
  const html = whole.replaceAll(IMAGE_DATA, '');
  const text = convert(html.slice(0, MAX_HTML_CHARS)).trim();
  return html.length > MAX_HTML_CHARS ? `${text} [cut short]` : text;
}
